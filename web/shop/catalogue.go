package shop

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"semel/store"
	"semel/templates"
	"semel/web/page"
)

// productsPerPage fills rows of two, three or four.
const productsPerPage = 48

func (s *shop) showCatalogue(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	products, err := s.store.Products(c.Request().Context(), store.Paging{Limit: productsPerPage, Cursor: c.QueryParam("cursor")})
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, templates.CataloguePage(frame, products.Items, products.NextCursor))
}

func (s *shop) showProduct(c echo.Context) error {
	frame, _, err := s.frame(c)
	if err != nil {
		return err
	}
	product, err := s.store.Product(c.Request().Context(), c.Param("slug"))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, templates.ProductPage(frame, product))
}

func (s *shop) showImage(c echo.Context) error {
	image, err := s.store.Image(c.Request().Context(), c.Param("id"))
	if err != nil {
		return err
	}
	c.Response().Header().Set("Cache-Control", templates.CacheForGood)
	return c.Blob(http.StatusOK, image.MediaType, image.Content)
}
