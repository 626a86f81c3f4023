// Moving a vector by a matrix or a quaternion. A vector is a row, so the result is a weighted sum of the matrix's rows.
// Each term is added with one rounding, as on .NET, so that the last digits agree.
namespace System.Numerics;

public partial struct Vector2
{
    public static Vector2 Transform(Vector2 position, Matrix3x2 matrix) => TransformNormal(position, matrix) + matrix.Z;
    public static Vector2 Transform(Vector2 position, Matrix4x4 matrix) => Vector4.Transform(position, matrix).XY;
    public static Vector2 Transform(Vector2 value, Quaternion rotation) => Vector4.Transform(value, rotation).XY;
    public static Vector2 TransformNormal(Vector2 normal, Matrix4x4 matrix) => Vector4.Weighted(normal, matrix).XY;

    public static Vector2 TransformNormal(Vector2 normal, Matrix3x2 matrix) =>
        FusedMultiplyAdd(matrix.Y, new(normal.Y), matrix.X * normal.X);
}

public partial struct Vector3
{
    public static Vector3 Transform(Vector3 position, Matrix4x4 matrix) => Vector4.Transform(position, matrix).XYZ;
    public static Vector3 Transform(Vector3 value, Quaternion rotation) => Vector4.Transform(value, rotation).XYZ;
    public static Vector3 TransformNormal(Vector3 normal, Matrix4x4 matrix) => Vector4.Weighted(normal, matrix).XYZ;
}

public partial struct Vector4
{
    internal readonly Vector2 XY => new(X, Y);
    internal readonly Vector3 XYZ => new(X, Y, Z);

    public static Vector4 Transform(Vector2 position, Matrix4x4 matrix) => Weighted(position, matrix) + matrix.W;
    public static Vector4 Transform(Vector3 position, Matrix4x4 matrix) => Weighted(position, matrix) + matrix.W;
    public static Vector4 Transform(Vector2 value, Quaternion rotation) => Transform(new Vector3(value, 0), rotation);
    public static Vector4 Transform(Vector3 value, Quaternion rotation) => Transform(new Vector4(value, 1), rotation);

    public static Vector4 Transform(Vector4 vector, Matrix4x4 matrix) =>
        FusedMultiplyAdd(matrix.W, new(vector.W), Weighted(vector.XYZ, matrix));

    public static Vector4 Transform(Vector4 value, Quaternion rotation) =>
        (rotation * (new Quaternion(value) * Quaternion.Conjugate(rotation))).Parts;

    public static Vector4 Cross(Vector4 vector1, Vector4 vector2) =>
        new(Vector3.Cross(vector1.XYZ, vector2.XYZ), vector1.W * vector2.W);

    internal static Vector4 Weighted(Vector2 weights, in Matrix4x4 rows) =>
        FusedMultiplyAdd(rows.Y, new(weights.Y), rows.X * weights.X);

    internal static Vector4 Weighted(Vector3 weights, in Matrix4x4 rows) =>
        FusedMultiplyAdd(rows.Z, new(weights.Z), Weighted(new Vector2(weights.X, weights.Y), rows));
}
