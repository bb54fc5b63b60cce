// Package exchange writes reports and verdicts in the formats of other systems.
package exchange

import (
	"cmp"
	"crypto/sha1" // FHIR defines an attachment's hash as SHA-1
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

// Issue is what was settled when a version was frozen.
type Issue struct {
	Number   int
	At       time.Time
	SignedBy *string
	PDF      []byte
}

// bundle gathers resources. Their ids follow from the version, so that every export of it is the same.
type bundle struct {
	data    *content.Data
	issue   Issue
	entries []object
	results []object

	patient, specimen, performer object
}

func (b *bundle) id(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, fmt.Appendf(nil, "variantry/%s/%d/%s", b.data.Analysis.Hash, b.issue.Number, name)).String()
}

// add returns a reference to the resource.
func (b *bundle) add(kind string, resource object) object {
	id := b.id(fmt.Sprint(len(b.entries)))
	resource["resourceType"], resource["id"] = kind, id
	b.entries = append(b.entries, object{"fullUrl": "urn:uuid:" + id, "resource": resource})
	return object{"reference": "urn:uuid:" + id}
}

func profile(name string) object {
	return object{"profile": []string{guide + "StructureDefinition/" + name}}
}

// Bundle writes a frozen report as an HL7 FHIR R4 collection that follows the Genomics Reporting guide, version 3
// (hl7.org/fhir/uv/genomics-reporting).
func Bundle(d *content.Data, issue Issue) ([]byte, error) {
	b := &bundle{data: d, issue: issue}
	b.patient = b.add("Patient", patientOf(d))
	b.performer = b.add("Organization", object{"name": cmp.Or(d.Laboratory, d.Subtitle)})
	b.specimen = b.add("Specimen", object{"identifier": []object{{"value": d.Analysis.SampleName}}, "subject": b.patient})
	for _, f := range d.Findings() {
		b.finding(f)
	}
	b.events()
	hash, status := sha1.Sum(issue.PDF), "final"
	if d.Amendment != nil {
		status = "amended"
	}
	report := object{
		"meta": profile("genomic-report"), "language": d.Lang, "status": status, "category": []object{genetics}, "code": concept(loinc, "51969-4", ""),
		"identifier": []object{{"system": "urn:ietf:rfc:3986", "value": "urn:uuid:" + b.id("report")}, {"value": d.Analysis.CaseLabel}},
		"subject":    b.patient, "specimen": []object{b.specimen}, "performer": []object{b.performer},
		"effectiveDateTime": d.Analysis.Created.Format(time.RFC3339), "issued": issue.At.Format(time.RFC3339),
		"presentedForm": []object{object{"contentType": "application/pdf", "language": d.Lang, "data": issue.PDF, "size": len(issue.PDF), "hash": hash[:]}.with("title", d.Title)},
	}.with("conclusion", conclusionOf(d))
	if b.results != nil {
		report["result"] = b.results
	}
	if issue.SignedBy != nil {
		report["resultsInterpreter"] = []object{b.add("Practitioner", object{"name": []object{{"text": *issue.SignedBy}}})}
	}
	b.add("DiagnosticReport", report)
	last := len(b.entries) - 1
	return json.MarshalIndent(object{
		"resourceType": "Bundle", "id": b.id("bundle"), "type": "collection", "timestamp": issue.At.Format(time.RFC3339),
		"entry": append(b.entries[last:], b.entries[:last]...),
	}, "", "  ")
}

func patientOf(d *content.Data) object {
	patient := object{"gender": cmp.Or(d.PatientDetails.Sex, "unknown")}
	if name := strings.TrimSpace(d.Patient(content.FieldName)); name != "" {
		patient["name"] = []object{{"text": name}}
	}
	if number := strings.TrimSpace(d.Patient(content.FieldID)); number != "" {
		patient["identifier"] = []object{{"value": number}}
	}
	return patient
}

func conclusionOf(d *content.Data) string {
	w, parts := words.In(d.Lang), []string{}
	if d.Analysis.Synthetic {
		parts = append(parts, w.Say("synthetic.long"))
	}
	switch d.Kind {
	case content.KindFailed:
		parts = append(parts, w.Say("result.failed_text"), d.FailureReason)
	case content.KindNegative:
		parts = slices.Concat(parts, []string{d.NegativeText(w)}, d.Caveats(w), []string{d.Covered(w), d.NotCovered(w)})
	default:
		parts = append(parts, d.Caveats(w)...)
	}
	for _, f := range d.Findings() {
		parts = append(parts, words.Join(" ", f.Name(), f.HGVSp)+": "+d.ClassName(w, f.Pathogenicity))
	}
	for _, v := range d.CNVs {
		parts = append(parts, words.Join(" ", v.Identifier, v.GeneSymbol)+": "+d.ClassName(w, v.Pathogenicity))
	}
	for _, v := range d.Structural {
		parts = append(parts, v.Identifier+": "+d.ClassName(w, v.Pathogenicity))
	}
	parts = append(parts, tumourLines(w, d)...)
	if parts = append(parts, d.Summary); d.Amendment != nil {
		parts = append(parts, w.Say("amendment.text", "number", d.Amendment.Replaces), d.Amendment.Reason)
	}
	return words.Join("\n", parts...)
}

// tumourLines words the biomarkers, and each alteration's therapies by level.
func tumourLines(w words.Words, d *content.Data) (lines []string) {
	for _, marker := range d.Biomarkers {
		lines = append(lines, marker.Name+": "+w.Term("biomarker.level.", marker.Level))
	}
	for _, a := range d.Alterations {
		name := a.Symbol + " " + a.Alteration
		for _, level := range a.Levels() {
			var drugs []string
			for _, tumour := range slices.Sorted(maps.Keys(level.ByTumour)) {
				for _, therapy := range level.ByTumour[tumour] {
					drugs = append(drugs, words.Join(", ", therapy.Drug, tumour))
				}
			}
			kind := map[bool]string{true: "level.resistant", false: "level.sensitive"}[strings.HasPrefix(level.Name, "R")]
			lines = append(lines, fmt.Sprintf("%s, %s (%s): %s", name, w.Say(kind), level.Name, strings.Join(drugs, "; ")))
		}
		for _, o := range a.Outweighed {
			lines = append(lines, fmt.Sprintf("%s, %s: %s. %s", name, w.Say("level.overruled"), strings.Join(o.Therapies, "; "), w.Say("overruled.by", "alterations", o.By)))
		}
		if len(a.Outweighed) == 0 && len(a.Overruled) > 0 { // the version was frozen without their causes
			lines = append(lines, fmt.Sprintf("%s, %s: %s", name, w.Say("level.overruled"), strings.Join(a.Overruled, "; ")))
		}
	}
	return lines
}
