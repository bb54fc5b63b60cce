package promise

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type schema struct {
	Ref                          string `json:"$ref"`
	Type                         any
	Enum                         []any
	Required                     []string
	Properties                   map[string]*schema
	Items                        *schema
	Minimum, MinLength, MinItems *float64
	Maximum, MaxLength, MaxItems *float64
}

type media struct {
	Content map[string]struct{ Schema *schema }
}

type operation struct {
	Parameters []struct {
		Name, In string
		Required bool
		Schema   *schema
	}
	RequestBody media
	Responses   map[string]media
}

type document struct {
	Paths      map[string]map[string]operation
	Components struct{ Schemas map[string]*schema }
}

func parse(text []byte) (d document) {
	if err := json.Unmarshal(text, &d); err != nil {
		panic(err)
	}
	return d
}

func (d document) resolve(s *schema) *schema {
	if s != nil && s.Ref != "" {
		return d.Components.Schemas[strings.TrimPrefix(s.Ref, "#/components/schemas/")]
	}
	return s
}

// whole returns all that a route takes, and all that it gives on success, each as one object.
func (o operation) whole() (takes, gives *schema) {
	takes, gives = &schema{Properties: map[string]*schema{}}, &schema{Properties: map[string]*schema{}}
	for _, p := range o.Parameters {
		if takes.Properties[p.In+":"+p.Name] = p.Schema; p.Required {
			takes.Required = append(takes.Required, p.In+":"+p.Name)
		}
	}
	for kind, body := range o.RequestBody.Content {
		takes.Properties[kind] = body.Schema
	}
	for status, answer := range o.Responses {
		if strings.HasPrefix(status, "2") {
			gives.Properties[status] = &schema{Properties: map[string]*schema{}}
			for kind, body := range answer.Content {
				gives.Properties[status].Properties[kind] = body.Schema
			}
		}
	}
	return takes, gives
}

// types leaves out null: a value may always become unknown.
func (s *schema) types() string {
	if several, is := s.Type.([]any); is {
		return fmt.Sprint(slices.DeleteFunc(slices.Clone(several), func(name any) bool { return name == "null" })...)
	}
	return fmt.Sprint(s.Type)
}

type comparison struct {
	then, now document
	seen      map[[3]any]bool
	breaks    []string
}

// breaks lists what a program that was written against one document would miss in the other.
func breaks(then, now document) []string {
	c := &comparison{then: then, now: now, seen: map[[3]any]bool{}}
	for path, methods := range then.Paths {
		for method, before := range methods {
			after, kept := now.Paths[path][method]
			if c.unless(kept, method+" "+path, "has gone"); kept {
				took, gave := before.whole()
				takes, gives := after.whole()
				c.compare(method+" "+path+" takes", took, takes, true)
				c.compare(method+" "+path+" gives", gave, gives, false)
			}
		}
	}
	slices.Sort(c.breaks)
	return c.breaks
}

func (c *comparison) unless(holds bool, place, change string) {
	if !holds {
		c.breaks = append(c.breaks, place+" "+change)
	}
}

func (c *comparison) compare(place string, then, now *schema, sent bool) {
	then, now = c.then.resolve(then), c.now.resolve(now)
	if then == nil || c.seen[[3]any{then, now, sent}] {
		return
	} else if c.unless(now != nil, place, "has gone"); now == nil {
		return
	}
	c.seen[[3]any{then, now, sent}] = true
	c.unless(then.types() == now.types(), place, "has another type")
	for name, property := range then.Properties {
		c.compare(place+" "+name, property, now.Properties[name], sent)
	}
	c.compare(place+" items", then.Items, now.Items, sent)
	if !sent {
		for _, name := range then.Required {
			c.unless(slices.Contains(now.Required, name) || now.Properties[name] == nil, place+" "+name, "may be left out")
		}
		return
	}
	for _, name := range now.Required {
		c.unless(slices.Contains(then.Required, name), place+" "+name, "has become required")
	}
	c.unless(now.Enum == nil || then.Enum != nil && !slices.ContainsFunc(then.Enum, func(value any) bool { return !slices.Contains(now.Enum, value) }), place, "has fewer values")
	for _, limit := range [][2]*float64{{then.Minimum, now.Minimum}, {then.MinLength, now.MinLength}, {then.MinItems, now.MinItems}} {
		c.unless(limit[1] == nil || limit[0] != nil && *limit[1] <= *limit[0], place, "has a higher minimum")
	}
	for _, limit := range [][2]*float64{{then.Maximum, now.Maximum}, {then.MaxLength, now.MaxLength}, {then.MaxItems, now.MaxItems}} {
		c.unless(limit[1] == nil || limit[0] != nil && *limit[1] >= *limit[0], place, "has a lower maximum")
	}
}

func TestNoRouteOrFieldHasGoneOrNarrowed(t *testing.T) {
	const path = "testdata/openapi.json.gz"
	then, now := parse(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))), []byte(run(t.Context(), binary, "openapi"))
	require.Contains(t, then.Paths, "/api/v1/analyses/")
	if assert.Empty(t, breaks(then, parse(now))) && *record {
		var packed bytes.Buffer
		out := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
		must(out.Write(now))
		require.NoError(t, out.Close())
		require.NoError(t, os.WriteFile(path, packed.Bytes(), 0o600))
	}
}

func TestBreaksAreToldFromAdditions(t *testing.T) {
	const text = `{"paths": {"/a/": {"post": {
		"parameters": [{"name": "page", "in": "query", "required": false, "schema": {"type": "integer", "maximum": 9}}],
		"requestBody": {"content": {"json": {"schema": {"$ref": "#/components/schemas/In"}}}},
		"responses": {"200": {"content": {"json": {"schema": {"type": "array", "items": {"required": ["hash"], "properties": {"hash": {"type": "string"}}}}}}}}}}},
		"components": {"schemas": {"In": {"required": ["kind"], "properties": {"kind": {"enum": ["a", "b"]}, "more": {"$ref": "#/components/schemas/In"}}}}}}`
	for change, want := range map[[2]string]string{
		{`"/a/"`, `"/b/"`}:                          "post /a/ has gone",
		{`"200"`, `"201"`}:                          "post /a/ gives 200 has gone",
		{`"hash": {`, `"id": {`}:                    "post /a/ gives 200 json items hash has gone",
		{`["hash"]`, `[]`}:                          "post /a/ gives 200 json items hash may be left out",
		{`"string"`, `"number"`}:                    "post /a/ gives 200 json items hash has another type",
		{`"required": false`, `"required": true`}:   "post /a/ takes query:page has become required",
		{`"maximum": 9`, `"maximum": 8`}:            "post /a/ takes query:page has a lower maximum",
		{`["a", "b"]`, `["a"]`}:                     "post /a/ takes json kind has fewer values",
		{`["kind"]`, `["kind", "more"]`}:            "post /a/ takes json more has become required",
		{`["a", "b"]`, `["a", "b", "c"]`}:           "",
		{`"hash": {`, `"added": {}, "hash": {`}:     "",
		{`"maximum": 9`, `"description": "Not so"`}: "",
	} {
		assert.Equal(t, want, strings.Join(breaks(parse([]byte(text)), parse([]byte(strings.Replace(text, change[0], change[1], 1)))), "; "))
	}
}
