// entry point
Run();

// TODO: read arguments
Stop();
