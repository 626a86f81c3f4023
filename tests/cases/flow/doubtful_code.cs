// Each of these is valid, and very likely not what was meant.
class Account(int unusedLimit)
{
    int neverUsed;
    int neverRead = 1;
    int neverAssigned;
    decimal balance;
    event Action NeverRaised;

    public override bool Equals(object other) => neverAssigned == 0;
    public string ToString() => "hides";

    void Compare(int count, byte level, bool open, object name)
    {
        if (count == null) return;
        if (count > null) return;
        if (count == count) return;
        if (balance < this.balance) return;
        if (level == 300) return;
        if (name == "root") return;
        if (count is int) return;
        if (count is string) return;
        if (open = true) return;
        if (open);
        balance = balance;
    }

    async Task<string> Flow(int count)
    {
        int declared;
        int assigned = 1;
        void NeverCalled() { }
        Task.Delay(1);
    unused:
        await Task.Yield();
        return count switch { 0 => "none" };
        count++;
    }

    static void Main() { }
}
