package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/test/client"
)

// staff upload, review, sign and issue without a break. After an error they look where a case stands, and go on from there.
type staff struct {
	ledger
	analyst, reviewer *client.Client
	// open holds the analyses that have no issued report yet.
	open     chan string
	counter  atomic.Uint64
	stopping atomic.Bool
	working  sync.WaitGroup
}

const pause = 200 * time.Millisecond

var errUnfinished = errors.New("the analysis has not finished")

func hire(ctx context.Context, i *installation) (s *staff, err error) {
	s = &staff{open: make(chan string, 1<<16)}
	if s.analyst, err = i.user(ctx, "analyst", "site_admin"); err != nil {
		return nil, err
	} else if s.reviewer, err = i.user(ctx, "reviewer", "reviewer"); err != nil {
		return nil, err
	} else if err := s.analyst.Call(ctx, "PATCH site/report_settings/", client.Object{"report_sign_off": true}, nil); err != nil {
		return nil, err
	}
	for _, task := range []func(context.Context) error{s.upload, s.takeCase, s.takeCase} {
		s.working.Go(func() {
			for ; !s.stopping.Load() && ctx.Err() == nil; time.Sleep(pause) {
				ctx, cancel := context.WithTimeout(ctx, time.Minute)
				s.noteError(task(ctx))
				cancel()
			}
		})
	}
	return s, nil
}

func (s *staff) upload(ctx context.Context) error {
	if len(s.open) > 30 {
		return nil
	}
	n := s.counter.Add(1)
	created, err := s.analyst.Upload(ctx, fmt.Sprint("Soak run ", n), "hg38", client.InventedSample(fmt.Sprint("S", n), n))
	if err == nil {
		s.expectFinishedOnce(created[0].Hash)
		s.open <- created[0].Hash
	}
	return err
}

func (s *staff) takeCase(ctx context.Context) (err error) {
	for range len(s.open) {
		select {
		case hash := <-s.open:
			if err = s.solve(ctx, hash); err != nil {
				s.open <- hash
			}
			if !errors.Is(err, errUnfinished) {
				return err
			}
		default:
		}
	}
	return nil
}

func (s *staff) solve(ctx context.Context, hash string) error {
	var found analysis.Analysis
	var versions api.List[report.Version]
	path := "analyses/" + hash + "/"
	if err := s.analyst.Call(ctx, "GET "+path, nil, &found); err != nil {
		return err
	} else if found.Status != analysis.Completed {
		return errUnfinished
	} else if err := s.analyst.Call(ctx, "GET "+path+"report_versions/", nil, &versions); err != nil {
		return err
	} else if versions.Count > 0 {
		return s.issue(ctx, versions.Results[0])
	}
	var draft report.Version
	if err := s.review(ctx, hash); err != nil {
		return err
	} else if err := s.analyst.Call(ctx, "POST "+path+"report_versions/", client.Object{}, &draft); err != nil {
		return err
	}
	s.expect("drafts", "GET "+path+"report_versions/", fmt.Sprintf(`"id":%d,`, draft.ID))
	return s.issue(ctx, draft)
}

func (s *staff) review(ctx context.Context, hash string) error {
	variant, err := s.analyst.Finding(ctx, hash)
	path, note := "analyses/"+hash+"/", fmt.Sprintf("Note %d.", s.counter.Add(1))
	for _, write := range []struct {
		kind, route string
		body        client.Object
		read, shows string
	}{
		{"case details", "patientinfo/", client.Object{"name": "Invented " + hash}, path + "patientinfo/", "Invented " + hash},
		{"notes", "variant_note/", client.Object{"variant_hash": variant, "note": note}, "variant_judgements/?synthetic=true&variant_hash=" + variant, note},
		{"marks", "report_checkbox/", client.Object{"variant_hash": variant, "report_checkbox": true}, path + "report_checkbox/", variant},
	} {
		if err == nil {
			err = s.analyst.Call(ctx, "POST "+path+write.route, write.body, nil)
		}
		if err != nil {
			return err
		}
		s.expect(write.kind, "GET "+write.read, write.shows)
	}
	return nil
}

func (s *staff) issue(ctx context.Context, v report.Version) error {
	path := fmt.Sprintf("report_versions/%d/", v.ID)
	if v.SignedBy == nil {
		if err := s.reviewer.Call(ctx, "POST "+path+"signature/", client.Object{"password": password}, nil); err != nil {
			return err
		}
		s.expect("signatures", "GET "+path, `"signed_by":"reviewer"`)
	}
	var pdf []byte
	err := s.analyst.Call(ctx, "POST "+path+"download/", nil, &pdf)
	if err == nil {
		s.expect("issued reports", "GET "+path+"download/", string(pdf))
	}
	return err
}

func (s *staff) awaitProgress(ctx context.Context) error {
	before := s.count()
	return eventually(ctx, 2*time.Minute, func() error {
		if s.count() < before+20 {
			return errors.New("the work does not go on")
		}
		return nil
	})
}

// finish lets the staff end what they have begun, and then holds the installation to all that it has acknowledged.
func (s *staff) finish(ctx context.Context, i *installation) error {
	s.stopping.Store(true)
	s.working.Wait()
	err := eventually(ctx, 3*time.Minute, func() error {
		if err := s.takeCase(ctx); err != nil || len(s.open) == 0 {
			return err
		}
		return fmt.Errorf("%d analyses have not finished", len(s.open))
	})
	if err = errors.Join(err, s.check(ctx, s.analyst)); err != nil {
		return err
	} else if err := i.command(ctx, "verify"); err != nil {
		return err
	}
	fmt.Println("Each analysis finished once, and verify passes.")
	return nil
}
