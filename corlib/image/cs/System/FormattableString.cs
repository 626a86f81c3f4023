namespace System
{
    public abstract class FormattableString : IFormattable
    {
        protected FormattableString() { }

        public abstract string Format { get; }
        public abstract int ArgumentCount { get; }

        public abstract object GetArgument(int index);
        public abstract object[] GetArguments();
        public abstract string ToString(IFormatProvider formatProvider);
        public override string ToString() => ToString(CultureInfo.CurrentCulture);
        string IFormattable.ToString(string ignored, IFormatProvider formatProvider) => ToString(formatProvider);

        public static string Invariant(FormattableString formattable) =>
            formattable.ToString(CultureInfo.InvariantCulture);

        public static string CurrentCulture(FormattableString formattable) => formattable.ToString();
    }
}

namespace System.Runtime.CompilerServices
{
    public static class FormattableStringFactory
    {
        public static FormattableString Create(string format, params object[] arguments)
        {
            Throw.IfNull(format);
            Throw.IfNull(arguments);
            return new ConcreteFormattableString { Text = format, Arguments = arguments };
        }

        private sealed class ConcreteFormattableString : FormattableString
        {
            internal string Text;
            internal object[] Arguments;

            public override string Format => Text;
            public override int ArgumentCount => Arguments.Length;

            public override object GetArgument(int index) => Arguments[index];
            public override object[] GetArguments() => Arguments;

            public override string ToString(IFormatProvider formatProvider) =>
                string.Format(formatProvider, Text, Arguments);
        }
    }
}
