package variantstore

import (
	"math"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// The limits of one filter.
const (
	MaxConditions = 200
	MaxValues     = 50000
)

// Filter chooses variants. It is exactly one of: all of some filters, any of them, the opposite of one, or a condition
// on a field. The empty filter chooses every variant.
type Filter struct {
	All []Filter `json:"all,omitempty" doc:"Every one of these holds"`
	Any []Filter `json:"any,omitempty" doc:"At least one of these holds"`
	Not *Filter  `json:"not,omitempty" doc:"This does not hold. Unknown values inside it are still kept unless their condition drops them"`

	Field       string   `json:"field,omitempty" doc:"The field of a condition. A part, such as frequencies.af, holds if it does in any record"`
	In          []string `json:"in,omitempty" doc:"For text: it is one of these, in any letter case. For a list: it holds one of these"`
	Min         *float64 `json:"min,omitempty" doc:"For a number: at least this"`
	Max         *float64 `json:"max,omitempty" doc:"For a number: at most this"`
	Contains    string   `json:"contains,omitempty" maxLength:"1000" doc:"For text or a list: this is found in it, in any letter case"`
	Known       *bool    `json:"known,omitempty" doc:"For any field: it has a value, or it has none"`
	GeneSet     int64    `json:"geneset,omitempty" doc:"For the field genes: one of them is in the gene set with this id"`
	Version     int      `json:"geneset_version,omitempty" doc:"That set's version; its newest if it is left out"`
	DropUnknown bool     `json:"drop_unknown,omitempty" doc:"Leave out variants whose value is unknown. By default they are kept"`
}

func (f *Filter) empty() bool {
	return len(f.All) == 0 && len(f.Any) == 0 && f.Not == nil && f.Field == "" && f.tests() == 0
}

// tests counts the kinds of test in a condition, which must have one.
func (f *Filter) tests() int {
	return countTrue(f.In != nil, f.Min != nil || f.Max != nil, f.Contains != "", f.Known != nil, f.GeneSet != 0 || f.Version != 0)
}

func countTrue(facts ...bool) (count int) {
	for _, fact := range facts {
		if fact {
			count++
		}
	}
	return count
}

func badFilter(format string, args ...any) error {
	return problem.Invalid("invalid_filter_error", "The filter is not valid: "+format+".", args...)
}

// where is the one place where a filter becomes SQL. Only names from the field registry reach the text; every value is
// bound. negated tells a condition that an odd number of "not" surround it, so that unknown values keep their fate.
func (s *statement) where(f Filter, negated bool) (string, error) {
	forms := countTrue(len(f.All) > 0, len(f.Any) > 0, f.Not != nil, f.Field != "" || f.tests() > 0)
	switch s.conditions++; {
	case s.conditions > MaxConditions:
		return "", badFilter("it has more than %d parts", MaxConditions)
	case forms > 1:
		return "", badFilter("a part must be just one of all, any, not and field")
	case forms == 0:
		return "true", nil
	case f.Not != nil:
		inner, err := s.where(*f.Not, !negated)
		return "NOT (" + inner + ")", err
	case len(f.All) > 0:
		return s.join(f.All, " AND ", negated)
	case len(f.Any) > 0:
		return s.join(f.Any, " OR ", negated)
	}
	test, err := s.condition(f)
	if f.DropUnknown == negated {
		return "coalesce(" + test + ", true)", err
	}
	return "coalesce(" + test + ", false)", err
}

func (s *statement) join(filters []Filter, operator string, negated bool) (string, error) {
	parts := make([]string, len(filters))
	for i, f := range filters {
		var err error
		if parts[i], err = s.where(f, negated); err != nil {
			return "", err
		}
	}
	return "(" + strings.Join(parts, operator) + ")", nil
}

func (s *statement) condition(c Filter) (string, error) {
	if part := field.Part(c.Field); part != nil {
		return s.partCondition(*part, c)
	}
	f := field.Find(c.Field)
	if f == nil || f.Internal || (f.Kind == field.Records && c.Known == nil) {
		return "", badFilter("there is no field %q to filter on", c.Field)
	}
	return s.test(f, c)
}

func (s *statement) test(f *field.Field, c Filter) (string, error) {
	switch {
	case c.tests() > 1:
		return "", badFilter("a condition on %s must be just one of in, min and max, contains, known and geneset", f.Name)
	case c.Known != nil:
		return s.knownCondition(f, *c.Known), nil
	case c.GeneSet != 0:
		return s.geneSetCondition(f, c)
	case f.Kind == field.Integer || f.Kind == field.Number:
		return s.numberCondition(f, c)
	case c.Contains != "":
		return s.containsCondition(f, c.Contains)
	case f.Kind == field.Boolean:
		return s.booleanCondition(f, c.In)
	}
	if len(c.In) == 0 || len(c.In) > MaxValues {
		return "", badFilter("%s takes 1 to %d values under \"in\"", f.Name, MaxValues)
	}
	if f.Name == field.FamilyGenotypes {
		return s.expectedGenotypes(f, c.In)
	}
	values := slices.Clone(c.In)
	for i, value := range values {
		if len(f.Choices) > 0 && !slices.Contains(f.Choices, value) {
			return "", badFilter("%s cannot be %q, only %s", f.Name, value, strings.Join(f.Choices, ", "))
		}
		if f.MatchOn != "" {
			values[i] = genome.UpperSymbol(strings.TrimSpace(value))
		} else if contig, known := genome.ParseContig(value); known && f.Name == "chrom" {
			values[i] = contig.String()
		}
	}
	if f.Kind == field.Text && len(f.Choices) == 0 && !f.Overlay && f.Name != field.Hash && f.Name != "chrom" {
		return s.amongInAnyCase(f, values), nil
	}
	if f.MatchOn != "" {
		f = field.Find(f.MatchOn)
	}
	if f.Name == field.Tier {
		tiers := make([]string, len(values))
		for i, value := range values {
			tiers[i] = s.bind(slices.Index(f.Choices, value))
		}
		return s.column(f) + " IN (" + strings.Join(tiers, ", ") + ")", nil
	}
	if len(values) > fewValues && len(f.Choices) == 0 && !f.Overlay && s.stored(f) {
		return s.amongMany(f, values), nil
	}
	switch column, list := s.column(f), s.bind(values)+"::VARCHAR[]"; {
	case f.Kind == field.TextList:
		return "list_has_any(" + column + ", " + list + ")", nil
	case f.Overlay: // no judgement is a fact, not an unknown
		return "coalesce(list_contains(" + list + ", " + column + "), false)", nil
	default:
		return "list_contains(" + list + ", " + column + ")", nil
	}
}

func (s *statement) numberCondition(f *field.Field, c Filter) (string, error) {
	if c.In != nil || (c.Min == nil && c.Max == nil) {
		return "", badFilter("%s takes \"min\", \"max\" or both", f.Name)
	} else if err := c.inOrder(); err != nil {
		return "", err
	}
	if f.Name == field.Rank && s.table.ranks != nil {
		ranks, err := s.table.ranks()
		if err != nil {
			return "", err
		}
		key := func(bound *float64, round func(float64) float64) *float64 {
			if bound == nil {
				return nil
			}
			return new(float64(ranks.key(int(min(max(round(*bound), 0), math.MaxInt32)))))
		}
		c.Min, c.Max = key(c.Min, math.Ceil), key(c.Max, math.Floor)
	}
	var bounds []string
	if c.Min != nil {
		bounds = append(bounds, s.column(f)+" >= "+s.bind(*c.Min)+"::DOUBLE")
	}
	if c.Max != nil {
		bounds = append(bounds, s.column(f)+" <= "+s.bind(*c.Max)+"::DOUBLE")
	}
	return strings.Join(bounds, " AND "), nil
}
