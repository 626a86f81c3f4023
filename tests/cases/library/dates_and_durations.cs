using System.Globalization;

void Try(Func<object> action)
{
    try { Console.WriteLine(action()); }
    catch (Exception e) { Console.WriteLine(e.GetType().Name + ": " + e.Message); }
}

var moment = new DateTime(2024, 2, 29, 13, 5, 9, 120, DateTimeKind.Utc);
foreach (string format in new[] { "", "d", "D", "f", "F", "g", "M", "o", "R", "s", "t", "T", "u", "Y", "yy-M-d h:m:s tt", "ddd dddd MMM MMMM yyyyy", "HH:mm:ss.FFFF K", "%d", "'at' H\\h", "q" })
    Try(() => moment.ToString(format));
Try(() => $"{moment.AddYears(1):s} {moment.AddMonths(-3):s} {moment.AddDays(1.5):s} {moment.DayOfWeek} {moment.DayOfYear} {moment - DateTime.UnixEpoch} {DateTime.MaxValue:o}");
Try(() => new DateTime(2023, 2, 29));
Try(() => DateTime.MinValue.AddDays(-1));
foreach (string text in new[] { "2024-03-05", "3/5/2024 3:04 PM", "March 5, 2024", "5 Mar 2024 15:04:05", "2024-03-05T15:04:05.25Z", "2024-03-05T15:04:05+02:00", "Tue, 05 Mar 2024 15:04:05 GMT", "13/13/2024" })
    Try(() => DateTime.Parse(text, CultureInfo.InvariantCulture, DateTimeStyles.AdjustToUniversal).ToString("o"));
Try(() => DateTime.ParseExact("05.03.24 1504", "dd.MM.yy HHmm", null));

var span = new TimeSpan(1, 2, 3, 4, 50);
foreach (string format in new[] { "c", "g", "G", @"d\.hh\:mm", "%h", @"ss\.ff", "hh:mm" })
    Try(() => span.ToString(format) + " " + (-span).ToString(format));
Try(() => $"{span.TotalHours} {span * 1.5} {span / 7} {TimeSpan.FromSeconds(90.5)} {TimeSpan.FromMilliseconds(1500)} {TimeSpan.Parse("1.02:03")} {TimeSpan.Parse("-5")}");
Try(() => TimeSpan.MaxValue + span);
Try(() => TimeSpan.Parse("1:60"));

var offset = new DateTimeOffset(2024, 3, 5, 15, 4, 5, TimeSpan.FromHours(5.5));
Try(() => $"{offset} {offset:o} {offset:u} {offset.UtcDateTime:o} {offset.ToUnixTimeSeconds()} {offset.ToOffset(TimeSpan.FromHours(-8))} {offset == offset.ToUniversalTime()}");
Try(() => $"{DateTimeOffset.Parse("2024-03-05T01:02:03-04:00").AddDays(30):R} {DateTimeOffset.FromUnixTimeMilliseconds(86400123):o}");
var date = new DateOnly(2024, 1, 31);
var time = new TimeOnly(23, 30);
Try(() => $"{date} {date.AddMonths(1):o} {date.DayNumber} {date:D} {time} {time.AddHours(1):o} {time.IsBetween(new(22, 0), new(2, 0))} {date.ToDateTime(time)} {DateOnly.Parse("2020-05-06")}");
