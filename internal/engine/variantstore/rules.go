package variantstore

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Conditions returns the filter's conditions at any depth. They can be changed in place.
func (f *Filter) Conditions() (found []*Filter) {
	for _, list := range [][]Filter{f.All, f.Any} {
		for i := range list {
			found = append(found, list[i].Conditions()...)
		}
	}
	if f.Not != nil {
		found = append(found, f.Not.Conditions()...)
	}
	if f.Field != "" {
		found = append(found, f)
	}
	return found
}

// Check refuses a filter that no table would take, and one that a person cannot have meant.
func (f *Filter) Check() error {
	blank := &Table{file: &file{}, geneSets: func(int64, int) ([]string, error) { return nil, nil }}
	if _, err := blank.statement().where(*f, false); err != nil {
		return err
	}
	conditions := f.Conditions()
	if len(conditions) > 0 && !slices.ContainsFunc(conditions, func(c *Filter) bool { return c.Field != "change_type" }) {
		return problem.Invalid("change_type_alone_error", "Filtering by change type alone is not allowed. Add one more filter.")
	}
	for _, c := range conditions {
		least, most := cmp.Or(field.Find(c.Field), field.Part(c.Field)).Bounds()
		for _, bound := range []*float64{c.Min, c.Max} {
			if bound != nil && ((least != nil && *bound < *least) || (most != nil && *bound > *most)) {
				value := strconv.FormatFloat(*bound, 'f', -1, 64)
				return problem.Invalid("filter_range_error", "%s cannot be %s.", c.Field, value).With("name", c.Field).With("value", value)
			}
		}
	}
	return nil
}

// inOrder refuses swapped bounds, which would hide every variant without a word.
func (f *Filter) inOrder() error {
	if f.Min != nil && f.Max != nil && *f.Min > *f.Max {
		return problem.Invalid("filter_order_error", "The minimum of %s is above its maximum.", f.Field).With("name", f.Field)
	}
	return nil
}

// Describe words the filter in one line, by the fields' names.
func (f *Filter) Describe() string {
	join := func(parts []Filter, word string) string {
		texts := make([]string, len(parts))
		for i := range parts {
			texts[i] = parts[i].Describe()
		}
		if len(texts) == 1 {
			return texts[0]
		}
		return "(" + strings.Join(texts, word) + ")"
	}
	text := f.Field
	switch {
	case len(f.All) > 0:
		return join(f.All, " AND ")
	case len(f.Any) > 0:
		return join(f.Any, " OR ")
	case f.Not != nil:
		return "NOT " + f.Not.Describe()
	case f.Field == "":
		return "every variant"
	case f.Known != nil:
		return text + map[bool]string{true: " has a value", false: " has no value"}[*f.Known]
	case f.GeneSet != 0:
		return fmt.Sprintf("%s in gene set %d version %d", text, f.GeneSet, f.Version)
	case f.Contains != "":
		text += " contains " + f.Contains
	case f.In != nil:
		text += " in [" + strings.Join(f.In, " | ") + "]"
	}
	if f.Min != nil {
		text += " from " + strconv.FormatFloat(*f.Min, 'f', -1, 64)
	}
	if f.Max != nil {
		text += " up to " + strconv.FormatFloat(*f.Max, 'f', -1, 64)
	}
	if f.DropUnknown {
		text += " (unknown dropped)"
	}
	return text
}
