namespace System.Runtime.ConstrainedExecution;

/// <summary>Of the objects that one collection finds dead, these are finalized last.</summary>
public abstract class CriticalFinalizerObject
{
    protected CriticalFinalizerObject() { }

    ~CriticalFinalizerObject() { }
}
