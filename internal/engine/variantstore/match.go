package variantstore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Valued is a row that is held in memory. A value is a string, an int64, a float64 or a []string, and nil if it is unknown.
// A row with the field genes also has gene_keys.
type Valued interface{ Value(name string) any }

// Held applies filters and orders to such rows, with the meaning that they have for a file.
type Held struct {
	Fields   []field.Field
	GeneSets GeneSets
}

// Find returns a field, or nil.
func (h Held) Find(name string) *field.Field {
	if i := slices.IndexFunc(h.Fields, func(f field.Field) bool { return f.Name == name }); i >= 0 {
		return &h.Fields[i]
	}
	return nil
}

// Test returns the function that says whether a filter chooses a row.
func (h Held) Test(f Filter) (func(Valued) bool, error) { return h.test(f, false, new(int)) }

func (h Held) test(f Filter, negated bool, parts *int) (func(Valued) bool, error) {
	forms := countTrue(len(f.All) > 0, len(f.Any) > 0, f.Not != nil, f.Field != "" || f.tests() > 0)
	switch *parts++; {
	case *parts > MaxConditions:
		return nil, badFilter("it has more than %d parts", MaxConditions)
	case forms > 1:
		return nil, badFilter("a part must be just one of all, any, not and field")
	case f.Not != nil:
		inner, err := h.test(*f.Not, !negated, parts)
		return func(row Valued) bool { return !inner(row) }, err
	case f.Field != "" || f.tests() > 0:
		return h.condition(f, f.DropUnknown == negated)
	}
	var tests []func(Valued) bool
	for _, part := range slices.Concat(f.All, f.Any) {
		test, err := h.test(part, negated, parts)
		if tests = append(tests, test); err != nil {
			return nil, err
		}
	}
	deciding := len(f.Any) > 0
	return func(row Valued) bool {
		return slices.ContainsFunc(tests, func(test func(Valued) bool) bool { return test(row) == deciding }) == deciding
	}, nil
}

// Texts returns the items of a text or a list.
func Texts(value any) []string {
	if text, is := value.(string); is {
		return []string{text}
	}
	list, _ := value.([]string)
	return list
}

func asNumber(value any) (float64, bool) {
	if whole, is := value.(int64); is {
		return float64(whole), true
	}
	n, is := value.(float64)
	return n, is
}

func isKnown(value any) bool {
	list, isList := value.([]string)
	return value != nil && (!isList || len(list) > 0)
}

func (h Held) condition(c Filter, ifUnknown bool) (func(Valued) bool, error) {
	f, name := h.Find(c.Field), c.Field
	var holds func(value any) bool
	switch numeric := f != nil && (f.Kind == field.Integer || f.Kind == field.Number); {
	case f == nil:
		return nil, badFilter("there is no field %q to filter on", name)
	case c.tests() != 1:
		return nil, badFilter("a condition on %s must be just one of in, min and max, contains, known and geneset", name)
	case c.Known != nil:
		return func(row Valued) bool { return isKnown(row.Value(name)) == *c.Known }, nil
	case numeric != (c.Min != nil || c.Max != nil), c.Contains != "" && len(f.Choices) > 0:
		return nil, badFilter("%s does not take this kind of condition", name)
	case c.inOrder() != nil:
		return nil, c.inOrder()
	case numeric:
		holds = func(value any) bool {
			n, _ := asNumber(value)
			return (c.Min == nil || n >= *c.Min) && (c.Max == nil || n <= *c.Max)
		}
	case c.Contains != "":
		wanted := strings.ToLower(c.Contains)
		holds = func(value any) bool {
			return strings.Contains(strings.ToLower(strings.Join(Texts(value), "\x1f")), wanted)
		}
	default:
		wanted, err := h.wanted(f, c)
		if err != nil {
			return nil, err
		} else if name == "genes" {
			name = geneKeys
		}
		holds = func(value any) bool {
			return slices.ContainsFunc(Texts(value), func(item string) bool { return wanted[genome.UpperSymbol(item)] })
		}
	}
	return func(row Valued) bool {
		if value := row.Value(name); value != nil || f.Overlay { // no judgement is a fact, not an unknown
			return holds(value)
		}
		return ifUnknown
	}, nil
}

// wanted returns a condition's values in upper case.
func (h Held) wanted(f *field.Field, c Filter) (wanted map[string]bool, err error) {
	values := c.In
	if c.GeneSet != 0 && f.Name == "genes" && h.GeneSets != nil {
		values, err = h.GeneSets(c.GeneSet, c.Version)
	} else if len(values) == 0 || len(values) > MaxValues {
		return nil, badFilter("%s takes 1 to %d values under \"in\"", f.Name, MaxValues)
	}
	wanted = map[string]bool{}
	for _, value := range values {
		if len(f.Choices) > 0 && !slices.Contains(f.Choices, value) {
			return nil, badFilter("%s cannot be %q, only %s", f.Name, value, strings.Join(f.Choices, ", "))
		}
		if contig, known := genome.ParseContig(value); known && strings.HasSuffix(f.Name, "chrom") {
			value = contig.String()
		}
		wanted[genome.UpperSymbol(strings.TrimSpace(value))] = true
	}
	return wanted, err
}

// Order returns the comparison for some field names, each with a minus in front for descending order. Unknown values come
// last either way, and the first of a field's choices is its highest value.
func (h Held) Order(ordering []string) (func(a, b Valued) int, error) {
	fields := make([]*field.Field, len(ordering))
	for i, key := range ordering {
		if fields[i] = h.Find(strings.TrimPrefix(key, "-")); fields[i] == nil {
			return nil, problem.Invalid("invalid_ordering_error", "There is no field %q to sort by.", strings.TrimPrefix(key, "-"))
		}
	}
	return func(a, b Valued) (order int) {
		for i := 0; i < len(fields) && order == 0; i++ {
			x, y := a.Value(fields[i].Name), b.Value(fields[i].Name)
			if !isKnown(x) || !isKnown(y) {
				order = countTrue(isKnown(y)) - countTrue(isKnown(x))
			} else if order = compareKnown(fields[i], x, y); ordering[i][0] == '-' {
				order = -order
			}
		}
		return order
	}, nil
}

func compareKnown(f *field.Field, a, b any) int {
	if x, numeric := asNumber(a); numeric {
		y, _ := asNumber(b)
		return cmp.Compare(x, y)
	}
	x, y := Texts(a), Texts(b)
	if len(f.Choices) > 0 {
		return slices.Index(f.Choices, y[0]) - slices.Index(f.Choices, x[0])
	}
	return slices.Compare(x, y)
}
