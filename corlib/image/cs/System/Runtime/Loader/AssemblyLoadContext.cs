using System.IO;
using System.Reflection;

namespace System.Runtime.Loader;

/// <summary>rclr loads every assembly into one context, and never unloads it.</summary>
[HomeAssembly("System.Runtime.Loader")]
public class AssemblyLoadContext
{
    private AssemblyLoadContext(string name) => Name = name;

    public static AssemblyLoadContext Default { get; } = new("Default");
    public static IEnumerable<AssemblyLoadContext> All => [Default];

    public string Name { get; }
    public bool IsCollectible => false;
    public IEnumerable<Assembly> Assemblies => AppDomain.CurrentDomain.GetAssemblies();

    /// <summary>Raised as the program ends.</summary>
    public event Action<AssemblyLoadContext> Unloading
    {
        add
        {
            if (!_awaitsExit) AppDomain.CurrentDomain.ProcessExit += (_, _) => _unloading?.Invoke(this);
            _awaitsExit = true;
            _unloading += value;
        }
        remove => _unloading -= value;
    }

    private Action<AssemblyLoadContext> _unloading;
    private bool _awaitsExit;

    public static AssemblyLoadContext GetLoadContext(Assembly assembly)
    {
        Throw.IfNull(assembly);
        return Default;
    }

    public Assembly LoadFromAssemblyName(AssemblyName assemblyName) => Assembly.Load(assemblyName);
    public Assembly LoadFromAssemblyPath(string assemblyPath) => Assembly.Load(File.ReadAllBytes(assemblyPath));
    public void Unload() => throw new InvalidOperationException("Cannot unload non-collectible AssemblyLoadContext.");
}
