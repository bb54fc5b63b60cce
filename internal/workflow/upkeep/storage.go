package upkeep

import (
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Storage is what the installation takes, in bytes.
type Storage struct {
	Store     string `json:"file_store" enum:"folder,s3"`
	Records   int64  `json:"records"`
	Reference int64  `json:"reference" doc:"On this machine's disk"`
	Free      int64  `json:"disk_free" doc:"On this machine's disk"`
	Reserve   int64  `json:"disk_reserve" doc:"With less free, new uploads are refused"`
	Sites     []Use  `json:"sites" doc:"The largest first"`
}

// Use is one site's files.
type Use struct {
	Site       string `json:"site"`
	Uploads    int64  `json:"uploads"`
	Alignments int64  `json:"alignments" doc:"And the other outputs of read pipelines"`
	Archive    int64  `json:"archive"`
	Variants   int64  `json:"variants"`
	Other      int64  `json:"other" doc:"Reports, kits and attachments"`
	Total      int64  `json:"total"`
}

// Storage lists the whole file store. A key is a kind, a site's id and more.
func (s *Service) Storage(ctx context.Context) (Storage, error) {
	found := Storage{Store: KindOf(s.Blobs), Reserve: s.Reserve, Sites: []Use{}}
	var sites []site.Site
	size := `SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`
	if s.DB.IsPostgres() {
		size = `SELECT pg_database_size(current_database())`
	}
	var err error
	if found.Free, err = s.Dir.Free(); err != nil {
		return found, err
	} else if err := cmp.Or(s.DB.Get(ctx, &found.Records, size), s.DB.Select(ctx, &sites, `SELECT id, slug, name FROM sites ORDER BY id`)); err != nil {
		return found, err
	}
	places := map[string]int{}
	for i, each := range sites {
		found.Sites, places[strconv.FormatInt(each.ID, 10)] = append(found.Sites, Use{Site: each.Name}), i
	}
	_ = filepath.WalkDir(s.catalog().Root(), func(_ string, entry fs.DirEntry, missing error) error {
		if missing == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				found.Reference += info.Size()
			}
		}
		return nil
	})
	err = s.Blobs.Walk(ctx, func(file blob.Info) error {
		key, archived := strings.CutPrefix(file.Key, "archive/")
		parts := strings.SplitN(key+"//", "/", 3)
		if i, known := places[parts[1]]; known {
			found.Sites[i].add(parts[0], archived, file.Size)
		}
		return nil
	})
	slices.SortStableFunc(found.Sites, func(a, b Use) int { return cmp.Compare(b.Total, a.Total) })
	return found, err
}

func (u *Use) add(kind string, archived bool, size int64) {
	switch u.Total += size; {
	case archived:
		u.Archive += size
	case kind == "calls":
		u.Uploads += size
	case kind == "outputs":
		u.Alignments += size
	case kind == "variants":
		u.Variants += size
	default:
		u.Other += size
	}
}

// Room refuses new work that would take the disk below its reserve, which is for what is under way and for reviews.
func (s *Service) Room(fileSize int64) error {
	free, err := s.Dir.Free()
	if KindOf(s.Blobs) != "folder" {
		fileSize = 0
	}
	// A file is there twice while its parts are joined.
	if needed := s.Reserve + 2*fileSize; err == nil && free < needed {
		free, needed := humanize.Bytes(uint64(free)), humanize.Bytes(uint64(needed))
		return problem.New(http.StatusInsufficientStorage, "disk_low_error", "The server's disk has %s free, and this upload needs %s. Ask the operator to make room.", free, needed).
			With("free", free).With("needed", needed)
	}
	return err
}
