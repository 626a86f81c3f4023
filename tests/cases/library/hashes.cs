// Hashes in one piece and in several, keyed hashes, and derived keys.
using System.Security.Cryptography;

byte[] data = "The quick brown fox"u8.ToArray(), key = new byte[200];
foreach (HashAlgorithm algorithm in new HashAlgorithm[] { MD5.Create(), SHA1.Create(), SHA256.Create(), SHA384.Create(), SHA512.Create(), new HMACSHA256(data), new HMACSHA512(key), new HMACMD5(key) })
{
    string whole = Convert.ToHexString(algorithm.ComputeHash(data));
    algorithm.TransformBlock(data, 0, 5, null, 0);
    algorithm.TransformFinalBlock(data, 5, data.Length - 5);
    Console.WriteLine($"{algorithm.HashSize} {whole} {whole == Convert.ToHexString(algorithm.Hash)}");
}
using var running = IncrementalHash.CreateHash(HashAlgorithmName.SHA1);
running.AppendData(data);
Console.WriteLine(running.GetCurrentHash().SequenceEqual(SHA1.HashData(new MemoryStream(data))));
Console.WriteLine(Convert.ToHexString(Rfc2898DeriveBytes.Pbkdf2("password", data, 20, HashAlgorithmName.SHA256, 40)));
Console.WriteLine(string.Join(",", Enumerable.Range(0, 500).Select(_ => RandomNumberGenerator.GetInt32(-1, 4)).Distinct().Order()) + " " + RandomNumberGenerator.GetInt32(1));
