// Starting programs, talking to them, and how they end.
using System.ComponentModel;
using System.Diagnostics;

var start = new ProcessStartInfo("sh") { ArgumentList = { "-c", "tr a-z A-Z; echo $GREETING >&2; pwd; exit 3" }, WorkingDirectory = "/" };
start.RedirectStandardInput = start.RedirectStandardOutput = start.RedirectStandardError = true;
start.Environment["GREETING"] = "hello";
using (var process = Process.Start(start))
{
    Task<string> errors = process.StandardError.ReadToEndAsync();
    process.StandardInput.WriteLine("shout");
    process.StandardInput.Close();
    Console.Write(process.StandardOutput.ReadToEnd() + await errors);
    await process.WaitForExitAsync();
    Console.WriteLine(process.ExitCode);
}

using (var process = new Process { StartInfo = new("printf", """ "[%s]\n" a  "b c" d\"e "f""g" h\\i "" j\\"k l" """) { RedirectStandardOutput = true } })
{
    process.OutputDataReceived += (_, line) => Console.Write(line.Data ?? "end\n");
    process.Start();
    process.BeginOutputReadLine();
    process.WaitForExit();
}

Console.Write("before ");
Process.Start("echo", "child").WaitForExit();
var sleeper = Process.Start("sleep", "30");
Console.WriteLine($"{sleeper.WaitForExit(20)} {sleeper.HasExited}");
sleeper.Kill();
sleeper.WaitForExit();
Console.WriteLine(sleeper.ExitCode);
try { Process.Start(new ProcessStartInfo("no-such-program") { WorkingDirectory = "/" }); } catch (Win32Exception e) { Console.WriteLine($"{e.NativeErrorCode} {e.Message}"); }
Console.WriteLine($"{Process.GetCurrentProcess().Id == Environment.ProcessId} {Process.GetCurrentProcess().WorkingSet64 > 0} {OperatingSystem.IsWindows()}");
Environment.SetEnvironmentVariable("NAME", "value");
Console.WriteLine(Environment.ExpandEnvironmentVariables("%NAME%/%UNSET_NAME%NAME%/50%"));
