package web

import (
	"net"
	"net/netip"
	"slices"

	"github.com/labstack/echo/v4"
)

// clientAddress takes the last address in X-Forwarded-For that is no trusted proxy's. Echo would trust every private one.
func clientAddress(proxies []netip.Prefix) echo.IPExtractor {
	trust := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, proxy := range proxies {
		_, network, _ := net.ParseCIDR(proxy.String()) // It is a prefix.
		trust = append(trust, echo.TrustIPRange(network))
	}
	return echo.ExtractIPFromXFFHeader(trust...)
}

// believeOnly drops what anyone but a trusted proxy says about the scheme.
func believeOnly(proxies []netip.Prefix) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			peer, _ := netip.ParseAddrPort(c.Request().RemoteAddr) // What has no address is in no prefix.
			if !slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(peer.Addr().Unmap()) }) {
				for _, name := range []string{echo.HeaderXForwardedProto, echo.HeaderXForwardedProtocol, echo.HeaderXForwardedSsl, echo.HeaderXUrlScheme} {
					c.Request().Header.Del(name)
				}
			}
			return next(c)
		}
	}
}
