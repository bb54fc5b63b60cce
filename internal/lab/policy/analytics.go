package policy

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Matomo is a tracking endpoint, and the panel's site there. The server passes page views on, so the browser runs no
// foreign script, reaches no other host and shows it no address.
type Matomo struct {
	Address string
	SiteID  int
}

// Check refuses settings with which no view could be counted.
func (m Matomo) Check() error {
	address, err := url.Parse(m.Address)
	if m.Address != "" && (err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || m.SiteID < 1) {
		return errors.New("--matomo is an address such as https://matomo.example.org/matomo.php, and --matomo-site is 1 or more")
	}
	return nil
}

// Analytics says whether there is anything to consent to.
type Analytics struct {
	Configured bool `json:"configured"`
}

// View is all that analytics learns of a page. Its pattern admits no hash, id or sample's name with a digit.
type View struct {
	Page string `json:"page" pattern:"^[a-z][A-Za-z]{1,22}$" doc:"The kind of page, such as samples"`
}

type viewInput struct {
	Consent string `cookie:"variantry_consent"`
	Visitor string `cookie:"variantry_visitor"`
	Body    View
}

var (
	visitorID = regexp.MustCompile(`^[0-9a-f]{16}$`)
	tracker   = &http.Client{Timeout: 3 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
)

// count sends the parameters of Matomo's Tracking HTTP API.
func (m Matomo) count(ctx context.Context, page, visitor string) error {
	form := url.Values{
		"idsite": {strconv.Itoa(m.SiteID)}, "rec": {"1"}, "apiv": {"1"}, "send_image": {"0"},
		"action_name": {page}, "url": {"https://variantry.invalid/" + page}, "_id": {visitor},
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.Address, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "User-Agent": {"Variantry"}}
	response, err := tracker.Do(request)
	if err != nil {
		return errors.Unwrap(err)
	}
	_ = response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("it answered %d", response.StatusCode)
	}
	return nil
}

func (s *Service) analyticsRoutes(a *api.API) {
	api.Handle(a, api.Route{ID: "getAnalytics", Pattern: "GET analytics/", Needs: api.Public, Summary: "Whether the operator has set up analytics"},
		func(context.Context, identity.Caller, *api.None) (*api.Body[Analytics], error) {
			return api.Reply(Analytics{s.Analytics.Address != ""}, nil)
		})
	api.Handle(a, api.Route{ID: "countView", Pattern: "POST analytics/", Needs: identity.Read, SessionOnly: true, Summary: "Count a page view, if the consent cookie is true"},
		func(ctx context.Context, _ identity.Caller, in *viewInput) (*api.None, error) {
			if s.Analytics.Address != "" && in.Consent == "true" && visitorID.MatchString(in.Visitor) {
				if err := s.Analytics.count(ctx, in.Body.Page, in.Visitor); err != nil && ctx.Err() == nil {
					s.Logger.Warn("Matomo did not count a view", "error", err)
				}
			}
			return nil, nil
		})
}
