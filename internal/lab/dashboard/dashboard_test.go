package dashboard

import (
	"strconv"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADirectionIsOnTheFiveStepScale(t *testing.T) {
	for _, c := range [][3]string{
		{"VUS++", "LP", "raised"}, {"P", "LP", "lowered"}, {"VUS", "VUS++", "confirmed"}, {"B", "LB", "raised"}, {"", "P", "not_compared"}, {"P", "N", "not_compared"},
	} {
		assert.Equal(t, c[2], direction(c[0], c[1]), c)
	}
}

func TestADayStartsAlsoWhereTheClocksSkipItsMidnight(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago")
	require.NoError(t, err)
	start := (&scope{zone: zone}).start(time.Date(2024, time.September, 8, 0, 0, 0, 0, time.UTC))
	assert.Equal(t, time.Date(2024, time.September, 8, 4, 0, 0, 0, time.UTC).UnixMilli(), start)
}

func TestAChartKeepsItsLargestRowsAndCountsAll(t *testing.T) {
	many := counting("many")
	for i := range mostRows + 5 {
		many.add(int64(i), named(strconv.Itoa(i)), "")
	}
	many.add(99, named("99"), "")
	chart := many.chart()
	assert.Equal(t, []any{mostRows, 5, 206.0, 205, "99"}, []any{len(chart.Rows), chart.Omitted, *chart.Value, chart.Cases, chart.Rows[0].Label})
	assert.InDelta(t, 2, *medianDays.of([]fact{{value: 30}, {value: 1}, {value: 2}}), 0)
	assert.Nil(t, share.of(nil))
}
