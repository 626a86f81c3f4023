// A span lives on the stack, and an async method's stack is gone while it waits.
Span<int> numbers = new int[1];
await Task.Yield();
Console.WriteLine(numbers[0]);
