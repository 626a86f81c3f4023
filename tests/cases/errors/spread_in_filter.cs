// A filter cannot hold the try block that a spread may need.
try { Console.WriteLine(); }
catch (Exception) when (((string[])[.. args]).Length > 0) { }
