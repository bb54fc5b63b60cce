package dashboard

import (
	"cmp"
	"maps"
	"slices"
)

// Measure says how facts become a figure.
type Measure string

// The measures.
const (
	count      Measure = "count"
	medianDays Measure = "median_days"
	share      Measure = "share"
)

// mostRows bounds a chart whose rows are names. Those with the fewest facts are left out, and counted.
const mostRows = 200

// Chart is one question, answered in rows.
type Chart struct {
	Name     string   `json:"name"`
	Measure  Measure  `json:"measure" enum:"count,median_days,share" doc:"A share runs from 0 to 1"`
	Timeline bool     `json:"timeline" doc:"Each row is an interval, and its key is that interval's first day"`
	Parts    []string `json:"parts" doc:"What the rows' counts are divided into, in order"`
	Value    *float64 `json:"value" doc:"Of all rows together. A median or a share of nothing is null"`
	Cases    int      `json:"cases" doc:"The number of cases behind all rows"`
	Rows     []Row    `json:"rows"`
	Omitted  int      `json:"omitted" doc:"The number of rows beyond the first 200"`
}

// Row is one bar of a chart.
type Row struct {
	Key   string         `json:"key"`
	Label string         `json:"label" doc:"A name from the records. Empty where the key is a fixed word, a class or a day"`
	Value *float64       `json:"value"`
	Cases int            `json:"cases" doc:"The number of cases behind it"`
	Parts map[string]int `json:"parts"`
}

type name struct{ key, label string }

func word(key string) name { return name{key: key} }

// named keeps a name from the records apart from the fixed words. An empty one becomes the word "none".
func named(label string) name {
	if label == "" {
		return word("none")
	}
	return name{"=" + label, label}
}

type fact struct {
	analysis int64
	row      name
	part     string
	value    float64
}

// tally is a chart's facts. rows, if it is set, lists every row in order. Otherwise the row with the most facts comes first.
type tally struct {
	name        string
	measure     Measure
	rows, parts []string
	timeline    bool
	facts       []fact
}

func counting(chart string, parts ...string) *tally {
	return &tally{name: chart, measure: count, parts: parts}
}

func (t *tally) inOrder(rows ...string) *tally {
	t.rows = rows
	return t
}

func (t *tally) add(analysis int64, row name, part string) {
	t.facts = append(t.facts, fact{analysis: analysis, row: row, part: part})
}

func (t *tally) addValue(analysis int64, row name, value float64) {
	t.facts = append(t.facts, fact{analysis: analysis, row: row, value: value})
}

func (t *tally) chart() Chart {
	byRow := map[string][]fact{}
	for _, f := range t.facts {
		byRow[f.row.key] = append(byRow[f.row.key], f)
	}
	c := Chart{t.name, t.measure, t.timeline, append([]string{}, t.parts...), t.measure.of(t.facts), len(analysesOf(t.facts)), []Row{}, 0}
	keys := t.rows
	if keys == nil {
		keys = slices.SortedFunc(maps.Keys(byRow), func(a, b string) int { return cmp.Or(len(byRow[b])-len(byRow[a]), cmp.Compare(a, b)) })
		c.Omitted, keys = max(len(keys)-mostRows, 0), keys[:min(len(keys), mostRows)]
	}
	for _, key := range keys {
		row := Row{Key: key, Value: t.measure.of(byRow[key]), Cases: len(analysesOf(byRow[key])), Parts: map[string]int{}}
		for _, f := range byRow[key] {
			if row.Label = f.row.label; f.part != "" {
				row.Parts[f.part]++
			}
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

func (m Measure) of(facts []fact) *float64 {
	n := len(facts)
	if m == count {
		return new(float64(n))
	} else if n == 0 {
		return nil
	}
	values, sum := make([]float64, n), 0.0
	for i, f := range facts {
		values[i], sum = f.value, sum+f.value
	}
	if m == share {
		return new(sum / float64(n))
	}
	slices.Sort(values)
	return new((values[(n-1)/2] + values[n/2]) / 2)
}

// analysesOf returns the analyses behind some facts, each once, oldest first.
func analysesOf(facts []fact) []int64 {
	ids := make([]int64, len(facts))
	for i, f := range facts {
		ids[i] = f.analysis
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
