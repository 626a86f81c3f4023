using System.Threading.Tasks;

namespace System
{
    public interface IAsyncDisposable
    {
        ValueTask DisposeAsync();
    }
}

namespace System.Collections.Generic
{
    public interface IAsyncEnumerable<out T> where T : allows ref struct
    {
        IAsyncEnumerator<T> GetAsyncEnumerator(CancellationToken cancellationToken = default);
    }

    public interface IAsyncEnumerator<out T> : IAsyncDisposable where T : allows ref struct
    {
        T Current { get; }

        ValueTask<bool> MoveNextAsync();
    }
}

namespace System.Threading.Tasks
{
    public static class TaskAsyncEnumerableExtensions
    {
        public static ConfiguredAsyncDisposable ConfigureAwait(this IAsyncDisposable source,
            bool continueOnCapturedContext) =>
            new ConfiguredAsyncDisposable(source, continueOnCapturedContext);

        public static ConfiguredCancelableAsyncEnumerable<T> ConfigureAwait<T>(this IAsyncEnumerable<T> source,
            bool continueOnCapturedContext)
            where T : allows ref struct =>
                new ConfiguredCancelableAsyncEnumerable<T>(source, continueOnCapturedContext, default);

        public static ConfiguredCancelableAsyncEnumerable<T> WithCancellation<T>(this IAsyncEnumerable<T> source,
            CancellationToken cancellationToken)
            where T : allows ref struct => new ConfiguredCancelableAsyncEnumerable<T>(source, true, cancellationToken);

        public static IEnumerable<T> ToBlockingEnumerable<T>(this IAsyncEnumerable<T> source,
            CancellationToken cancellationToken = default)
        {
            IAsyncEnumerator<T> items = source.GetAsyncEnumerator(cancellationToken);
            try
            {
                while (items.MoveNextAsync().AsTask().GetAwaiter().GetResult()) yield return items.Current;
            }
            finally
            {
                items.DisposeAsync().AsTask().GetAwaiter().GetResult();
            }
        }
    }
}

namespace System.Runtime.CompilerServices
{
    public readonly struct ConfiguredAsyncDisposable
    {
        private readonly IAsyncDisposable _source;
        private readonly bool _capturesContext;

        internal ConfiguredAsyncDisposable(IAsyncDisposable source, bool capturesContext)
        {
            (_source, _capturesContext) = (source, capturesContext);
        }

        public ConfiguredValueTaskAwaitable DisposeAsync() => _source.DisposeAsync().ConfigureAwait(_capturesContext);
    }

    public readonly struct ConfiguredCancelableAsyncEnumerable<T> where T : allows ref struct
    {
        private readonly IAsyncEnumerable<T> _source;
        private readonly bool _capturesContext;
        private readonly CancellationToken _token;

        internal ConfiguredCancelableAsyncEnumerable(IAsyncEnumerable<T> source, bool capturesContext,
            CancellationToken token)
        {
            (_source, _capturesContext, _token) = (source, capturesContext, token);
        }

        public ConfiguredCancelableAsyncEnumerable<T> ConfigureAwait(bool continueOnCapturedContext) =>
            new(_source, continueOnCapturedContext, _token);

        public ConfiguredCancelableAsyncEnumerable<T> WithCancellation(CancellationToken cancellationToken) =>
            new(_source, _capturesContext, cancellationToken);

        public Enumerator GetAsyncEnumerator() => new Enumerator(_source.GetAsyncEnumerator(_token), _capturesContext);

        public readonly struct Enumerator
        {
            private readonly IAsyncEnumerator<T> _items;
            private readonly bool _capturesContext;

            internal Enumerator(IAsyncEnumerator<T> items, bool capturesContext)
            {
                (_items, _capturesContext) = (items, capturesContext);
            }

            public T Current => _items.Current;

            public ConfiguredValueTaskAwaitable<bool> MoveNextAsync() =>
                _items.MoveNextAsync().ConfigureAwait(_capturesContext);

            public ConfiguredValueTaskAwaitable DisposeAsync() =>
                _items.DisposeAsync().ConfigureAwait(_capturesContext);
        }
    }
}
