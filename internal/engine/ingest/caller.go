package ingest

import (
	"strings"

	"github.com/variantry/variantry/internal/format/vcf"
)

// Caller is the program that called a file's variants. It is empty where the header names none that is known.
type Caller string

// The callers that have rules of their own.
const (
	HaplotypeCaller Caller = "HaplotypeCaller"
	Mutect2         Caller = "Mutect2"
	Freebayes       Caller = "Freebayes"
)

// callerSigns gives the start of a header line, in lower case, that only this caller writes. Callers that mirror
// another's lines come before it. Descriptions and the command lines of later steps are never searched.
var callerSigns = []struct {
	caller Caller
	starts []string
}{
	{"DRAGEN", []string{"dragencommandline=", "dragenversion="}},
	{"Sentieon", []string{"sentieoncommandline."}},
	{"DeepVariant", []string{"deepvariant_version=", "filter=<id=refcall,description=\"genotyping model"}},
	{"Clair3", []string{"source=clair3", "clair3_version="}},
	{"Strelka2", []string{"source=strelka"}},
	{"Ion Torrent TVC", []string{"source=\"tvc", "source=tvc"}},
	{Mutect2, []string{"source=mutect2", "gatkcommandline=<id=mutect2", "gatkcommandline.mutect2"}},
	{HaplotypeCaller, []string{"source=haplotypecaller", "gatkcommandline=<id=haplotypecaller", "gatkcommandline.haplotypecaller"}},
	{Freebayes, []string{"source=freebayes"}},
	{"bcftools", []string{"bcftools_callcommand=", "samtoolsversion="}},
}

func detectCaller(header *vcf.Header) Caller {
	starts := make([]string, len(header.Meta))
	for i, meta := range header.Meta {
		starts[i] = strings.ToLower(meta.Key + "=" + meta.Value[:min(len(meta.Value), 64)])
	}
	for _, sign := range callerSigns {
		for _, start := range sign.starts {
			for _, line := range starts {
				if strings.HasPrefix(line, start) {
					return sign.caller
				}
			}
		}
	}
	return ""
}

// requiredFields are the INFO or FORMAT keys that an upload from a caller must have on at least one variant record.
var requiredFields = map[Caller][]string{
	Freebayes:       {"DP", "SRF", "SRR", "SAF", "SAR", "TYPE"},
	Mutect2:         {"DP", "TLOD", "AD"},
	HaplotypeCaller: {"DP", "AD"},
}
