// BindingList's events, the order of small frozen dictionaries, and JSON from an asynchronous sequence.
using System;
using System.Collections.Frozen;
using System.ComponentModel;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.Json;

var cell = new Cell();
var cells = new BindingList<Cell>();
cells.ListChanged += (_, e) => Console.WriteLine($"{e.ListChangedType} {e.NewIndex} {e.OldIndex}");
cells.Add(new Cell());
cells.Add(cell);
cell.Touch("Value");
cell.Touch("");
cells[0] = new Cell();
cells.Remove(cell);
cell.Touch("Value");
cells.Clear();

Order(29, 0, 5);
Order(30, 0, 5);
Order(3L, 1L, 2L);
Order('z', 'a', 'm');
Order(2.5m, 1.5m);
Order(DayOfWeek.Friday, DayOfWeek.Monday);

var stream = new MemoryStream();
await JsonSerializer.SerializeAsync(stream, AsyncEnumerable.Range(1, 3).Select(n => new { n }));
Console.WriteLine(Encoding.UTF8.GetString(stream.ToArray()));

static void Order<T>(params T[] keys) => Console.WriteLine(string.Join(" ", keys.ToFrozenDictionary(key => key)));

class Cell : INotifyPropertyChanged
{
    public event PropertyChangedEventHandler PropertyChanged;

    public void Touch(string name) => PropertyChanged?.Invoke(this, new(name));
}
