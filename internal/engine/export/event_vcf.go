package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/variantry/variantry/internal/engine/events"
	"github.com/variantry/variantry/internal/genetics/event"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/platform/problem"
)

// PrepareVCF gives a table the events' places, and puts the events in the order of those.
func (e Events) PrepareVCF(t *Table) error {
	if e.form == events.Paralog {
		return problem.Invalid("export_format_error", "Counts of gene copies have no place in a VCF. Export them as XLSX, TSV or CSV.")
	}
	t.Site = e.site
	place := map[string]int{}
	for _, row := range e.Rows {
		name := e.site(row).Chrom
		if _, seen := place[name]; seen {
			continue
		}
		place[name] = len(place)
		if contig, kept := genome.ParseContig(name); !kept || contig.String() != name {
			t.Contigs = append(t.Contigs, name)
		}
	}
	slices.SortStableFunc(e.Rows, func(a, b map[string]any) int {
		first, second := e.site(a), e.site(b)
		return cmp.Or(place[first.Chrom]-place[second.Chrom], cmp.Compare(first.Pos, second.Pos))
	})
	return nil
}

// site has N for the base before an event, which is not stored. The genotype is the caller's where it names one allele only.
func (e Events) site(row map[string]any) Site {
	text := func(name string) string { return cell(nil, row[name]) }
	if e.form == events.Fusion {
		return Site{Chrom: text("five_prime_chrom"), Pos: row["five_prime_pos"].(int64), Ref: "N", Alt: "<FUSION>"}
	}
	kind, status := cmp.Or(text("sv_type"), text("cnv_type"), "CNV:TR"), text("caller_filter")
	site := Site{Chrom: text("chrom"), Pos: row["start"].(int64), Ref: "N", Alt: "<" + kind + ">", Passed: status == "PASS"}
	site.Failed = !site.Passed && status != "" && status != "."
	if e.form != events.Repeat {
		if site.Info = "SVTYPE=" + kind + ";"; strings.Trim(text("genotype"), "01./|") == "" {
			site.Genotype = text("genotype")
		}
	}
	switch kind {
	case event.Breakend:
		mate := "."
		if bracket := map[string]string{event.After: "[", event.Before: "]"}[text("mate_side")]; bracket != "" {
			mate = bracket + text("mate_chrom") + ":" + text("mate_pos") + bracket
		}
		if site.Alt = "N" + text("inserted") + mate; text("side") == event.After {
			site.Alt = mate + text("inserted") + "N"
		}
	case event.Insertion:
		site.Info += "END=" + text("start") + ";"
	default:
		site.Pos, site.Info = max(site.Pos-1, 1), site.Info+"END="+text("end")+";"
	}
	return site
}
