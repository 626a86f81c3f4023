// A default value sees the type parameters of its local function, and the constants around it.
const int Step = 2;
Show(1);
void Show<T>(T given, T other = default(T)!, int step = Step) => Console.WriteLine($"{given} {other} {step}");
