var day = DayOfWeek.Monday;
Console.WriteLine(day switch { Monday => 1, _ => 2 });
Console.WriteLine(day is Weekday);
DayOfWeek = day;
