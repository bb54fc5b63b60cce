const BYTE_UNITS = ["byte", "kilobyte", "megabyte", "gigabyte"];
const BASE_UNITS = ["bp", "kbp", "Mbp", "Gbp", "Tbp", "Pbp", "Ebp"];
const TIME_UNITS = Object.entries({ hour: 3_600_000, minute: 60_000 });

export const decimalMark = (language: string) => (0.5).toLocaleString(language).charAt(1);

/** How numbers and times are written in a language and a time zone. An empty zone is the browser's. */
export function formats(language: string, timeZone: string) {
  const number = (options: Intl.NumberFormatOptions) => new Intl.NumberFormat(language, options).format;
  const date = (options: Intl.DateTimeFormatOptions) => {
    const { format } = new Intl.DateTimeFormat(language, {
      ...options,
      hourCycle: "h23",
      timeZone: timeZone || undefined,
    });
    return (moment: string) => format(new Date(moment));
  };
  const fixed = number({ minimumFractionDigits: 4, maximumFractionDigits: 4 });
  const exponent = number({ notation: "scientific", minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const short = number({ maximumFractionDigits: 2 });
  return {
    exact: number({ maximumSignificantDigits: 15 }),
    score: number({ maximumSignificantDigits: 4, maximumFractionDigits: 0, roundingPriority: "morePrecision" }),
    bases(size: number) {
      const power = BASE_UNITS.findLastIndex((_, each) => each === 0 || size / 1000 ** each >= 0.999995);
      return `${short(size / 1000 ** power)} ${BASE_UNITS[power]}`;
    },
    number: number({ maximumFractionDigits: 1 }),
    percent: number({ style: "percent", maximumFractionDigits: 1 }),
    exactPercent: number({ style: "percent", maximumSignificantDigits: 6 }),
    /** Four decimals, or an exponent below 0.001. */
    frequency: (value: number) => (value < 0.001 ? exponent(value).toLowerCase() : fixed(value)),
    bytes(size: number) {
      const power = Math.min(Math.floor(Math.log10(Math.max(size, 1)) / 3), BYTE_UNITS.length - 1);
      return number({
        style: "unit",
        unit: BYTE_UNITS[power],
        unitDisplay: power === 0 ? "long" : "short",
        maximumFractionDigits: 1,
      })(size / 1000 ** power);
    },
    duration(milliseconds: number) {
      const [unit, size] = TIME_UNITS.find(([, each]) => milliseconds >= each) ?? ["second", 1000];
      return number({ style: "unit", unit, maximumFractionDigits: 1 })(milliseconds / size);
    },
    dateTime: date({ dateStyle: "medium", timeStyle: "short" }),
    time: date({ timeStyle: "medium" }),
  };
}
