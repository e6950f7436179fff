package web

import (
	"net"
	"net/netip"
	"slices"

	"github.com/labstack/echo/v4"
)

// clientAddress takes the last address in X-Forwarded-For that is not a trusted proxy's. By default, Echo trusts every private address.
func clientAddress(proxies []netip.Prefix) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		_, network, _ := net.ParseCIDR(proxy.String()) // A prefix always parses.
		trust = append(trust, echo.TrustIPRange(network))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}

var schemeHeaders = []string{echo.HeaderXForwardedProto, echo.HeaderXForwardedProtocol, echo.HeaderXForwardedSsl, echo.HeaderXUrlScheme}

// dropUntrustedScheme removes the headers that name the scheme, unless the request comes from a trusted proxy.
func dropUntrustedScheme(proxies []netip.Prefix) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			peer, _ := netip.ParseAddrPort(c.Request().RemoteAddr) // A peer without an address is in no prefix, and so not trusted.
			if !slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Addr().Unmap()) }) {
				for _, name := range schemeHeaders {
					c.Request().Header.Del(name)
				}
			}
			return next(c)
		}
	}
}
