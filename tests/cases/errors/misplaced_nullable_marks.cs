#nullable enable
object value = "";
string? text = null;
var sure = text!!;
var made = new string?('a', 1);
var type = typeof(string?);
var test = value is string?;
var cast = value as string?;
(text!) = "a";
