package dev.postern.archive.console;

import dev.postern.archive.console.access.ForgeSignIn;
import dev.postern.archive.console.access.SignInSettings;
import dev.postern.archive.console.access.Viewer;
import dev.postern.archive.console.view.Format;
import dev.postern.archive.console.view.ProblemView;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.PartStore;
import dev.postern.archive.store.SessionStore;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the console. Every page goes through {@link #page}, so none is shown to someone who is not known. */
public final class Console {
    private static final Logger LOG = LoggerFactory.getLogger(Console.class);

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options", "nosniff",
            // With no-referrer, a form would be sent without its origin.
            "Referrer-Policy", "same-origin",
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cache-Control", "no-store");

    private final Function<Context, Viewer.Namespace> readers;
    private final @Nullable ForgeSignIn signIn;

    /** Only four pages are rendered at once. That leaves half of the database's connections to the uploads, and limits the memory. */
    private final Semaphore renderPermits = new Semaphore(4, true);

    private final RunPages runs;
    private final CampaignPages campaigns;
    private final OverviewPages overviews;
    private final SpendingPage spending;

    private interface Answer {
        void to(Visit visit) throws IOException, RunFailure;
    }

    /** @param readers identifies the sender of a reader's token */
    public Console(
            Database database,
            PartStore parts,
            Function<Context, Viewer.Namespace> readers,
            @Nullable SignInSettings settings,
            InstantSource clock)
            throws RunFailure {
        this.readers = readers;
        this.signIn = settings == null ? null : new ForgeSignIn(settings, new SessionStore(database, clock), clock);
        this.runs = new RunPages(database, parts, clock);
        this.campaigns = new CampaignPages(database, runs);
        this.overviews = new OverviewPages(database, clock);
        this.spending = new SpendingPage(database, clock);
    }

    public void addTo(RoutesConfig routes) {
        routes.get("/", page(overviews::runs));
        routes.get("/runs", page(overviews::runs));
        routes.get("/runs/{namespace}/{run}", page(runs::run));
        routes.get("/runs/{namespace}/{run}/logs/{container}", page(runs::log));
        routes.get("/runs/{namespace}/{run}/check", page(runs::check));
        routes.get("/runs/{namespace}/{run}/diff", page(runs::diff));
        routes.get("/campaigns", page(campaigns::list));
        routes.get("/campaigns/{namespace}/{campaign}", page(campaigns::campaign));
        routes.get("/campaigns/{namespace}/{campaign}/review", page(campaigns::review));
        routes.get("/spending", page(spending::show));
        routes.get("/setup", page(overviews::setup));
        routes.get("/assets/{name}", forAnyone(Assets::send));
        if (signIn != null) {
            ForgeSignIn forge = signIn;
            routes.get(ForgeSignIn.START, forAnyone(visit -> forge.start(visit.request())));
            routes.get(ForgeSignIn.CALLBACK, forAnyone(visit -> forge.complete(visit.request())));
            routes.post(ForgeSignIn.SIGN_OUT, forAnyone(visit -> forge.signOut(visit.request())));
        }
    }

    private Handler page(Answer answer) {
        return forAnyone(anonymous -> {
            Context request = anonymous.request();
            Optional<Viewer> viewer = request.header(ArchiveHttp.TOKEN_HEADER) != null
                    ? Optional.of(readers.apply(request))
                    : signIn == null ? Optional.empty() : signIn.viewerOf(request);
            Visit visit = new Visit(request, viewer.orElseThrow(() -> new UnauthorizedResponse("")));
            renderPermits.acquireUninterruptibly();
            try {
                respond(visit, answer);
            } finally {
                renderPermits.release();
            }
        });
    }

    private Handler forAnyone(Answer answer) {
        return request -> {
            HEADERS.forEach(request::header);
            respond(new Visit(request, null), answer);
        };
    }

    private void respond(Visit visit, Answer answer) {
        try {
            answer.to(visit);
        } catch (HttpResponseException e) {
            sendProblem(visit, HttpStatus.forStatus(e.getStatus()), String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException | DateTimeException e) {
            sendProblem(visit, HttpStatus.BAD_REQUEST, "A parameter in this address is not valid.");
        } catch (RunFailure e) {
            sendProblem(visit, HttpStatus.BAD_GATEWAY, Format.sentence(e.explanation()) + ".");
        } catch (IOException | JdbiException | KubernetesClientException e) {
            LOG.warn(
                    "{} failed: {}",
                    visit.request().path(),
                    e instanceof JdbiException ofDatabase ? Database.describe(ofDatabase) : RunFailure.describe(e));
            sendProblem(
                    visit,
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "The archive could not read this just now. Its log has the cause.");
        }
    }

    /** A page that was not found keeps asking, since a new run gets its record a moment after it is created. */
    private void sendProblem(Visit visit, HttpStatus status, String message) {
        boolean needsSignIn = status == HttpStatus.UNAUTHORIZED;
        if (visit.isFromScript()) {
            visit.request().status(status == HttpStatus.NOT_FOUND ? HttpStatus.NO_CONTENT : status);
            return;
        }
        String title =
                needsSignIn ? "Sign in" : Format.sentence(status.getMessage().toLowerCase(Locale.ROOT));
        visit.request().status(status);
        visit.sendPage(
                title,
                "problem",
                new ProblemView(
                        title,
                        Format.text(message),
                        needsSignIn && signIn != null ? signIn.forgeName() : null,
                        needsSignIn),
                status == HttpStatus.NOT_FOUND ? 1 : 0);
    }
}
