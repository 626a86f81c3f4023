using System.Collections.ObjectModel;

namespace System;

public class AggregateException : Exception
{
    private const string DefaultMessage = "One or more errors occurred.";

    public AggregateException() : this(DefaultMessage) { }
    public AggregateException(string message) : this(message, new List<Exception>()) { }
    public AggregateException(IEnumerable<Exception> innerExceptions) : this(DefaultMessage, innerExceptions) { }
    public AggregateException(params Exception[] innerExceptions) : this(DefaultMessage, innerExceptions) { }

    public AggregateException(string message, params Exception[] innerExceptions)
        : this(message, Copy(innerExceptions)) { }

    public AggregateException(string message, IEnumerable<Exception> innerExceptions)
        : this(message, Copy(innerExceptions)) { }

    public AggregateException(string message, Exception innerException)
        : this(message, new List<Exception> { innerException ?? throw new ArgumentNullException("innerException") }) { }

    private AggregateException(string message, List<Exception> inner)
        : base(message ?? DefaultMessage, inner.Count > 0 ? inner[0] : null)
    {
        InnerExceptions = new ReadOnlyCollection<Exception>(inner);
    }

    public ReadOnlyCollection<Exception> InnerExceptions { get; }

    public override string Message
    {
        get
        {
            string message = base.Message;
            foreach (Exception inner in InnerExceptions) message += " (" + inner.Message + ")";
            return message;
        }
    }

    public override Exception GetBaseException()
    {
        Exception root = this;
        while (root is AggregateException aggregate && aggregate.InnerExceptions.Count == 1) root = root.InnerException;
        return root;
    }

    /// <summary>The exceptions at the leaves, level by level.</summary>
    public AggregateException Flatten()
    {
        var leaves = new List<Exception>();
        var aggregates = new List<AggregateException> { this };
        for (int i = 0; i < aggregates.Count; i++)
        {
            foreach (Exception inner in aggregates[i].InnerExceptions)
            {
                if (inner is AggregateException nested) aggregates.Add(nested);
                else leaves.Add(inner);
            }
        }
        return new AggregateException(GetType() == typeof(AggregateException) ? base.Message : Message, leaves);
    }

    public void Handle(Func<Exception, bool> predicate)
    {
        Throw.IfNull(predicate);
        List<Exception> unhandled = Copy(InnerExceptions).FindAll(inner => !predicate(inner));
        if (unhandled.Count > 0) throw new AggregateException(Message, unhandled);
    }

    public override string ToString()
    {
        var text = new StringBuilder(base.ToString());
        for (int i = 1; i < InnerExceptions.Count; i++)
            text.Append("\n ---> (Inner Exception #").Append(i).Append(") ").Append(InnerExceptions[i]).Append(
                "<---\n");
        return text.ToString();
    }

    private static List<Exception> Copy(IEnumerable<Exception> innerExceptions)
    {
        Throw.IfNull(innerExceptions);
        var copy = new List<Exception>(innerExceptions);
        if (copy.Contains(null)) Throw.Argument("An element of innerExceptions was null.");
        return copy;
    }
}
