package shop

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/orders/legal"
	"semel/templates"
	"semel/web/page"
)

func (s *shop) showLegalPage(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	legalPage, err := s.store.LegalPage(c.Request().Context(), legal.PageName(c.Param("name")), frame.Code)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, templates.LegalPage(frame, legalPage))
}

func (s *shop) showAcceptedTerms(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	terms, err := s.store.Terms(c.Request().Context(), c.Param("version"))
	if err != nil {
		return err
	}
	c.Response().Header().Set("X-Robots-Tag", "noindex")
	return page.Render(c, http.StatusOK, templates.LegalPage(frame, terms))
}
