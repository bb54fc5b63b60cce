package api

import (
	"encoding/json"
	"maps"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// Patch is some fields of a T, as a caller sent them. It tells an omitted field from an empty one.
type Patch[T any] struct{ sent map[string]any }

// Schema is T's, whose fields must all be optional.
func (Patch[T]) Schema(r huma.Registry) *huma.Schema { return r.Schema(reflect.TypeFor[T](), true, "") }

// UnmarshalJSON keeps the fields.
func (p *Patch[T]) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &p.sent) }

// Over returns a value with the sent fields in place of its own. A field that is an object keeps its other keys. The patch may be nil.
func (p *Patch[T]) Over(saved T) (merged T, err error) {
	if p == nil {
		return saved, nil
	}
	var fields map[string]any
	if err := convert(saved, &fields); err != nil {
		return merged, err
	}
	for name, value := range p.sent {
		old, wasObject := fields[name].(map[string]any)
		if sent, isObject := value.(map[string]any); wasObject && isObject {
			maps.Copy(old, sent)
		} else {
			fields[name] = value
		}
	}
	err = convert(fields, &merged)
	return merged, err
}

func convert(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// IgnoreRestOf makes a request's schema accept, and ignore, the other fields of the T that it changes.
func IgnoreRestOf[T any](r huma.Registry, request *huma.Schema) *huma.Schema {
	for name := range huma.SchemaFromType(r, reflect.TypeFor[T]()).Properties {
		if request.Properties[name] == nil {
			request.Properties[name] = &huma.Schema{ReadOnly: true, Description: "Ignored"}
		}
	}
	return request
}
