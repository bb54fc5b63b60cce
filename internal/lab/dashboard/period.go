package dashboard

import (
	"context"
	"errors"
	"time"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Period chooses what a summary counts.
type Period struct {
	From     string `query:"from" maxLength:"10" doc:"The first day, such as 2030-01-31. Left out, that of the first upload"`
	To       string `query:"to" maxLength:"10" doc:"The last day. Left out, today"`
	Timezone string `query:"timezone" maxLength:"64" doc:"The zone of those days, such as Europe/Istanbul. Left out, UTC"`
	Family   string `query:"family" enum:"germline,somatic" doc:"Left out, both"`
}

// scope is the cases and the days that a summary reads. Days are kept as midnights in UTC, which no change of clocks moves.
type scope struct {
	conn        database.Conn
	sites       []int64
	family      string
	zone        *time.Location
	first, last time.Time
	interval    string
}

var errPeriod = problem.Invalid("invalid_period_error", "A period is two days between 1970 and 2199, written like 2030-01-31, and does not end before it starts.")

func (p Period) scope(ctx context.Context, conn database.Conn, caller identity.Caller) (_ *scope, err error) {
	s := &scope{conn: conn, sites: caller.Sites(), family: p.Family}
	if s.zone, err = time.LoadLocation(p.Timezone); err != nil {
		return nil, problem.Invalid("invalid_timezone_error", "That is not a time zone.")
	}
	var earliest database.Time
	if err := conn.Get(ctx, &earliest, `SELECT coalesce(min(created_at), ?) FROM analyses WHERE site_id IN (?)`, database.Now(), s.sites); err != nil {
		return nil, err
	}
	var fromErr, toErr error
	s.first, s.last = s.day(earliest.Time), s.day(time.Now())
	if p.To != "" {
		s.last, toErr = time.Parse(time.DateOnly, p.To)
	}
	if p.From != "" {
		s.first, fromErr = time.Parse(time.DateOnly, p.From)
	} else if s.first.After(s.last) {
		s.first = s.last
	}
	if errors.Join(fromErr, toErr) != nil || s.first.After(s.last) || s.first.Year() < 1970 || s.last.Year() > 2199 {
		return nil, errPeriod
	}
	switch days := s.last.Sub(s.first).Hours() / 24; {
	case days < 31:
		s.interval = "day"
	case days < 26*7:
		s.interval = "week"
	case days < 3*366:
		s.interval = "month"
	default:
		s.interval = "year"
	}
	return s, nil
}

func dayOf(day time.Time) string { return day.Format(time.DateOnly) }

// day returns the day on which a moment falls in the scope's zone.
func (s *scope) day(moment time.Time) time.Time {
	year, month, day := moment.In(s.zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// start returns the first millisecond of a day.
func (s *scope) start(day time.Time) int64 {
	moment := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, s.zone)
	if s.day(moment).Before(day) { // the clocks skip this midnight
		_, moment = moment.ZoneBounds()
	}
	return moment.UnixMilli()
}

// step returns the row of a timeline that holds a day. Weeks start on Monday.
func (s *scope) step(day time.Time) name {
	switch s.interval {
	case "week":
		day = day.AddDate(0, 0, -(int(day.Weekday())+6)%7)
	case "month":
		day = day.AddDate(0, 0, 1-day.Day())
	case "year":
		day = day.AddDate(0, 0, 1-day.YearDay())
	}
	return name{key: dayOf(day)}
}

func (s *scope) stepAt(moment database.Time) name { return s.step(s.day(moment.Time)) }

// timeline returns a tally with a row for each step of the period, also for those in which nothing happened.
func (s *scope) timeline(chart string, measure Measure, parts ...string) *tally {
	t := &tally{name: chart, measure: measure, parts: parts, timeline: true}
	for day := s.first; !day.After(s.last); day = day.AddDate(0, 0, 1) {
		if key := s.step(day).key; len(t.rows) == 0 || t.rows[len(t.rows)-1] != key {
			t.rows = append(t.rows, key)
		}
	}
	return t
}

// query is rows about the scope's cases, as c, each with its newest analysis, as a.
type query struct {
	columns, joins string
	// moment is the column that must lie in the period, if any must.
	moment string
	// and is a further condition.
	and string
}

func read[Row any](ctx context.Context, s *scope, q query) (rows []Row, err error) {
	text := `SELECT a.id AS analysis, ` + q.columns + ` FROM cases c JOIN analyses a ON a.case_id = c.id ` + q.joins + `
		WHERE c.site_id IN (?) AND a.id = (SELECT max(id) FROM analyses WHERE case_id = c.id) AND a.type LIKE ?`
	args := []any{s.sites, s.family + "%"}
	if q.moment != "" {
		text += ` AND ` + q.moment + ` >= ? AND ` + q.moment + ` < ?`
		args = append(args, s.start(s.first), s.start(s.last.AddDate(0, 0, 1)))
	}
	if q.and != "" {
		text += ` AND ` + q.and
	}
	err = s.conn.Select(ctx, &rows, text+` ORDER BY a.id`, args...)
	return rows, err
}
