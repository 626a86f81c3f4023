// Matrices, quaternions and planes, to the last digit, and the vectors' masks.
using System.Numerics;

Quaternion turn = Quaternion.CreateFromYawPitchRoll(0.3f, -1.1f, 2f);
Quaternion quarter = Quaternion.CreateFromAxisAngle(Vector3.UnitZ, MathF.PI / 2);
Console.WriteLine($"{turn * quarter} {Quaternion.Slerp(turn, quarter, 0.25f)} {Quaternion.Inverse(turn)}");
Console.WriteLine(Vector3.Transform(new Vector3(1, 2, 3), turn));

Matrix4x4 world = Matrix4x4.CreateScale(2) * Matrix4x4.CreateFromQuaternion(turn) * Matrix4x4.CreateTranslation(1, 2, 3);
Matrix4x4 camera = Matrix4x4.CreateLookAt(new(0, 3, 9), Vector3.Zero, Vector3.UnitY)
    * Matrix4x4.CreatePerspectiveFieldOfView(1, 1.5f, 0.1f, 100);
Console.WriteLine($"{world}\n{Vector4.Transform(Vector3.One, world * camera)} {world.GetDeterminant()}");
Console.WriteLine($"{Matrix4x4.Decompose(world, out Vector3 scale, out _, out Vector3 place)} {scale:F3} {place}");
Console.WriteLine($"{Matrix4x4.Invert(world, out Matrix4x4 back)} {Vector3.Transform(place + Vector3.UnitX, back):F4}");
Console.WriteLine($"{Matrix4x4.Invert(default, out back)} {back[2, 1]} {Matrix4x4.Identity.WithElement(3, 0, 7).W}");

Matrix3x2 flat = Matrix3x2.CreateRotation(MathF.PI / 2, new Vector2(1, 1)) * Matrix3x2.CreateScale(2, 3);
Console.WriteLine($"{flat} {Vector2.Transform(new Vector2(2, 1), flat)}");
Plane plane = Plane.CreateFromVertices(Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ);
Console.WriteLine($"{plane} {Plane.DotCoordinate(plane, Vector3.Zero)}");

var lanes = new Vector4(1, -2, 3, -2);
Console.WriteLine(Vector4.ConditionalSelect(Vector4.LessThan(lanes, Vector4.Zero), -lanes, lanes * 10));
Console.WriteLine($"{Vector4.Count(lanes, -2)} {Vector4.LastIndexOf(lanes, -2)} {Vector4.Shuffle(lanes, 2, 0, 0, 1)}");
