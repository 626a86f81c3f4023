//! The Gregorian calendar.

pub const TICKS_PER_SECOND: i64 = 10_000_000;
pub const TICKS_PER_MINUTE: i64 = 60 * TICKS_PER_SECOND;
pub const TICKS_PER_HOUR: i64 = 60 * TICKS_PER_MINUTE;
pub const TICKS_PER_DAY: i64 = 24 * TICKS_PER_HOUR;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

/// Both conversions count in years that begin on 1 March, so that the leap day comes last.
const MARCH_TO_JANUARY: i64 = 306;

impl Date {
    /// Day 0 is 1 January of the year 1.
    pub fn of_day(number: i64) -> Date {
        let quarter_days = 4 * (number + MARCH_TO_JANUARY) + 3;
        let (century, in_century) = (quarter_days / 146_097, (quarter_days % 146_097) | 3);
        let (year, day_of_year) = (100 * century + in_century / 1461, in_century % 1461 / 4);
        let month = (5 * day_of_year + 2) / 153;
        Date { year: year + month / 10, month: (month + 2) % 12 + 1, day: day_of_year - (153 * month + 2) / 5 + 1 }
    }

    /// `None` if there is no such date.
    pub fn day_number(self) -> Option<i64> {
        let (years, months) = (self.year - i64::from(self.month <= 2), (self.month + 9) % 12);
        let leap_days = years / 4 - years / 100 + years / 400;
        let number = years * 365 + leap_days + (153 * months + 2) / 5 + self.day - 1 - MARCH_TO_JANUARY;
        ((1..=9999).contains(&self.year) && number >= 0 && Date::of_day(number) == self).then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_and_dates_correspond() {
        assert_eq!(Date::of_day(719_162), Date { year: 1970, month: 1, day: 1 });
        assert_eq!(Date { year: 1900, month: 2, day: 29 }.day_number(), None);
        for number in (0..3_652_059).step_by(97) {
            assert_eq!(Date::of_day(number).day_number(), Some(number));
        }
    }
}
