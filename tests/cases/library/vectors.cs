// Vector2, Vector3 and Vector4.
using System.Numerics;

Vector2 a = new(3, 4);
Vector3 b = new(a, -0.1f), c = Vector3.UnitX + Vector3.One * 0.3f;
Vector4 d = new(b, 7);
d[2] = 1.5f;
Console.WriteLine($"{a.Length()} {Vector2.Normalize(a)} {Vector2.Reflect(a, Vector2.UnitY)} {Vector2.Distance(a, Vector2.One)} {a[1]}");
Console.WriteLine($"{Vector3.Cross(b, c):F4} {Vector3.Dot(b, c):F4} {Vector3.Lerp(b, c, 0.3f):F4} {Vector3.Clamp(b, Vector3.Zero, c)} {b == c}");
Console.WriteLine($"{d} {-d / 2} {Vector4.SquareRoot(d):F2} {d.LengthSquared()} {d.Equals(new Vector4([3, 4, 1.5f, 7]))}");
