package export

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/variantry/variantry/internal/engine/field"
	"github.com/variantry/variantry/internal/genetics/event"
)

func columnsOf(call any) (columns []field.Field) {
	flatten(reflect.ValueOf(call), "", func(name string, kind field.Kind, _ any) {
		columns = append(columns, field.Field{Name: name, Kind: kind})
	})
	return columns
}

func rowOf(call any) map[string]any {
	row := map[string]any{}
	flatten(reflect.ValueOf(call), "", func(name string, _ field.Kind, value any) { row[name] = value })
	return row
}

var eventKinds = map[reflect.Kind]field.Kind{reflect.Int64: field.Integer, reflect.Float64: field.Number, reflect.Bool: field.Boolean}

// flatten visits a struct's values under their stored names. An unknown one is nil.
func flatten(v reflect.Value, prefix string, visit func(name string, kind field.Kind, value any)) {
	for i := range v.NumField() {
		name, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("parquet"), ",")
		switch value := v.Field(i); {
		case value.Kind() == reflect.Struct:
			flatten(value, strings.TrimPrefix(name+"_", "_"), visit)
		case value.Kind() == reflect.Slice:
			flattenAlleles(value.Interface().([]event.RepeatAllele), visit)
		case value.Kind() == reflect.Pointer && value.IsNil():
			visit(prefix+name, eventKinds[value.Type().Elem().Kind()], nil)
		case value.Kind() == reflect.String && value.IsZero():
			visit(prefix+name, field.Text, nil)
		default:
			value = reflect.Indirect(value)
			visit(prefix+name, eventKinds[value.Kind()], value.Interface())
		}
	}
}

// flattenAlleles joins a repeat's alleles by |. One is written as CAG[19]CCG[7], and its intervals as 18..20&7..7.
func flattenAlleles(alleles []event.RepeatAllele, visit func(name string, kind field.Kind, value any)) {
	var counts, intervals, bases, reads []string
	whole := func(n *int64) string {
		if n == nil {
			return "."
		}
		return strconv.FormatInt(*n, 10)
	}
	for _, allele := range alleles {
		var motifs, bounds []string
		for _, m := range allele.Motifs {
			if motifs = append(motifs, fmt.Sprintf("%s[%g]", m.Motif, m.Count)); m.Low != nil && m.High != nil {
				bounds = append(bounds, fmt.Sprintf("%g..%g", *m.Low, *m.High))
			} else {
				bounds = append(bounds, ".")
			}
		}
		counts, intervals = append(counts, strings.Join(motifs, "")), append(intervals, strings.Join(bounds, "&"))
		bases, reads = append(bases, whole(allele.Bases)), append(reads, whole(allele.Reads))
	}
	visit("alleles", field.Text, strings.Join(counts, "|"))
	visit("allele_intervals", field.Text, strings.Join(intervals, "|"))
	visit("allele_bases", field.Text, strings.Join(bases, "|"))
	visit("allele_reads", field.Text, strings.Join(reads, "|"))
}
