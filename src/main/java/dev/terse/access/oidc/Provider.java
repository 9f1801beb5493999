package dev.terse.access.oidc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.Site;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.authentication.AuthenticationProvider;
import org.springframework.security.oauth2.client.authentication.OAuth2LoginAuthenticationToken;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.http.OAuth2ErrorResponseErrorHandler;
import org.springframework.security.oauth2.client.oidc.authentication.OidcAuthorizationCodeAuthenticationProvider;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenDecoderFactory;
import org.springframework.security.oauth2.client.oidc.authentication.OidcIdTokenValidator;
import org.springframework.security.oauth2.client.oidc.userinfo.OidcUserService;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.userinfo.DefaultOAuth2UserService;
import org.springframework.security.oauth2.client.web.DefaultOAuth2AuthorizationRequestResolver;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2TokenValidatorResult;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationExchange;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationResponse;
import org.springframework.security.oauth2.core.endpoint.PkceParameterNames;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.security.oauth2.core.oidc.endpoint.OidcParameterNames;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestTemplate;

/**
 * Talks to the provider through Spring Security's client. Nothing is fetched until somebody signs
 * in.
 */
@Component
final class Provider {
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final String ID = "provider";

  private final OidcSettings settings;
  private final Site site;
  private final SingletonSupplier<ClientHttpRequestFactory> requests =
      SingletonSupplier.of(Provider::newRequests);

  /** A provider that hangs can hold only this many of the threads that also serve keys. */
  private final Semaphore calls = new Semaphore(16);

  private final Cache<String, Client> discovered =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();

  private record Client(ClientRegistration registration, AuthenticationProvider authentication) {}

  /** The secrets of one sign-in, which tie its end to its start. */
  record Attempt(String state, String nonce, String verifier) {}

  record Start(String url, Attempt attempt) {}

  Provider(OidcSettings settings, Site site) {
    this.settings = settings;
    this.site = site;
  }

  /** Java's own client uses the trust store and the proxy that the system properties name. */
  private static ClientHttpRequestFactory newRequests() {
    var factory =
        new JdkClientHttpRequestFactory(
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NORMAL)
                .connectTimeout(PATIENCE)
                .build());
    factory.setReadTimeout(PATIENCE);
    return factory;
  }

  /** With {@code otherAccount}, the provider must not go on with the account that it remembers. */
  Start start(HttpServletRequest request, boolean otherAccount) {
    ClientRegistration registration = call(Client::registration);
    var resolver = new DefaultOAuth2AuthorizationRequestResolver(id -> registration, "/");
    if (otherAccount) {
      resolver.setAuthorizationRequestCustomizer(
          asked -> asked.additionalParameters(Map.of("prompt", accountPrompt(registration))));
    }
    OAuth2AuthorizationRequest asked = requireNonNull(resolver.resolve(request, ID));
    return new Start(
        asked.getAuthorizationRequestUri(),
        new Attempt(
            requireNonNull(asked.getState()),
            requireNonNull(asked.getAttribute(OidcParameterNames.NONCE)),
            requireNonNull(asked.getAttribute(PkceParameterNames.CODE_VERIFIER))));
  }

  /** Many providers ignore select_account, so it is used only where it is announced. */
  private static String accountPrompt(ClientRegistration registration) {
    Object prompts =
        registration.getProviderDetails().getConfigurationMetadata().get("prompt_values_supported");
    return prompts instanceof Collection<?> known && known.contains("select_account")
        ? "select_account"
        : "login";
  }

  /**
   * Exchanges the code, checks the ID token, and returns its claims together with those of the user
   * info.
   */
  OidcUser finish(Attempt attempt, String code) {
    return call(client -> exchange(client, attempt, code));
  }

  private OidcUser exchange(Client client, Attempt attempt, String code) {
    ClientRegistration registration = client.registration();
    Map<String, Object> secrets =
        Map.of(
            OidcParameterNames.NONCE,
            attempt.nonce(),
            PkceParameterNames.CODE_VERIFIER,
            attempt.verifier());
    OAuth2AuthorizationRequest asked =
        OAuth2AuthorizationRequest.authorizationCode()
            .authorizationUri(
                requireNonNull(registration.getProviderDetails().getAuthorizationUri()))
            .clientId(settings.clientId())
            .redirectUri(callback())
            .scopes(registration.getScopes())
            .state(attempt.state())
            .attributes(secrets)
            .build();
    var answer =
        OAuth2AuthorizationResponse.success(code).redirectUri(callback()).state(attempt.state());
    var token =
        new OAuth2LoginAuthenticationToken(
            registration, new OAuth2AuthorizationExchange(asked, answer.build()));
    return (OidcUser)
        requireNonNull(requireNonNull(client.authentication().authenticate(token)).getPrincipal());
  }

  private String callback() {
    return site.url() + SingleSignOn.PATH + "/callback";
  }

  private <T> T call(Function<Client, T> work) {
    if (!calls.tryAcquire()) {
      throw Problem.busy();
    }
    try {
      Client client = discovered.getIfPresent(ID);
      if (client == null) {
        client = discover();
        discovered.put(ID, client);
      }
      return work.apply(client);
    } catch (OAuth2AuthenticationException
        | RestClientException
        | JwtException
        | IllegalArgumentException failure) {
      throw ProviderFailures.explain(failure);
    } finally {
      calls.release();
    }
  }

  @SuppressWarnings("removal") // Spring Security takes time-outs only through RestTemplate.
  private Client discover() {
    Map<String, Object> document =
        RestClient.builder()
            .requestFactory(requests.obtain())
            .build()
            .get()
            .uri(URI.create(settings.discoveryUrl()))
            .retrieve()
            .body(new ParameterizedTypeReference<Map<String, Object>>() {});
    Object issuer = document == null ? null : document.get("issuer");
    if (document == null || !settings.issuer().equals(issuer)) {
      throw ProviderFailures.wrongDiscoveredIssuer(issuer);
    }
    ClientRegistration registration =
        ClientRegistrations.fromOidcConfiguration(document)
            .registrationId(ID)
            .clientId(settings.clientId())
            .clientSecret(settings.clientSecret())
            .scope(settings.scopes())
            .redirectUri(callback())
            .clientSettings(
                ClientRegistration.ClientSettings.builder().requireProofKey(true).build())
            .build();

    var tokens = new RestClientAuthorizationCodeTokenResponseClient();
    tokens.setRestClient(
        RestClient.builder()
            .requestFactory(requests.obtain())
            .configureMessageConverters(
                converters ->
                    converters
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(new OAuth2AccessTokenResponseHttpMessageConverter()))
            .defaultStatusHandler(new OAuth2ErrorResponseErrorHandler())
            .build());
    RestTemplate rest = new RestTemplate(requests.obtain());
    var userInfo = new DefaultOAuth2UserService();
    userInfo.setRestOperations(rest);
    var users = new OidcUserService();
    users.setOauth2UserService(userInfo);
    NimbusJwtDecoder decoder =
        NimbusJwtDecoder.withJwkSetUri(
                requireNonNull(registration.getProviderDetails().getJwkSetUri()))
            .restOperations(rest)
            .jwsAlgorithms(algorithms -> algorithms.addAll(List.of(SignatureAlgorithm.values())))
            .build();
    decoder.setClaimSetConverter(OidcIdTokenDecoderFactory.createDefaultClaimTypeConverter());
    decoder.setJwtValidator(token -> validate(token, registration));
    var authentication = new OidcAuthorizationCodeAuthenticationProvider(tokens, users);
    authentication.setJwtDecoderFactory(any -> decoder);
    return new Client(registration, authentication);
  }

  /**
   * Spring checks the issuer and the audience too, but does not say so in words that a person can
   * act on.
   */
  private OAuth2TokenValidatorResult validate(Jwt token, ClientRegistration registration) {
    if (!settings.issuer().equals(token.getClaimAsString("iss"))) {
      throw ProviderFailures.wrongTokenIssuer(token.getClaimAsString("iss"));
    } else if (!requireNonNullElse(token.getAudience(), List.<String>of())
        .contains(settings.clientId())) {
      throw ProviderFailures.wrongAudience(token.getAudience());
    }
    return new OidcIdTokenValidator(registration).validate(token);
  }
}
