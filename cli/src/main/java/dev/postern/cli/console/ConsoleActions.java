package dev.postern.cli.console;

import dev.postern.cli.base.CommandContext;
import dev.postern.cli.output.ErrorMessages;
import dev.postern.cli.output.Terminal;
import dev.postern.common.RunFailure;
import dev.postern.common.net.Urls;
import dev.postern.crds.Api;
import dev.postern.protocol.remote.RepoName;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Carries out the console's buttons by running the plugin's own commands, so the user's RBAC and the audit log apply. */
record ConsoleActions(CommandContext plugin, String namespace) {
    private static final Pattern PATH =
            Pattern.compile("/(runs|campaigns)/([^/]+)/([^/]+)/(cancel|retry|redeliver|approve)");
    private static final Pattern CREATED = Pattern.compile("(?m)^agent/(\\S+)$");

    /** @param next the page that shows the message */
    record Result(boolean succeeded, String message, String next) {}

    /** The commands share one connection, so they run one at a time. Returns empty if there is no such action. */
    synchronized Optional<Result> carryOut(String path, Map<String, String> form) {
        Matcher action = PATH.matcher(path);
        if (!action.matches()
                || !action.group(2).equals(namespace)
                || !action.group(3).matches(Api.OBJECT_NAME)) {
            return Optional.empty();
        }
        String name = action.group(3);
        String page = path.substring(0, path.lastIndexOf('/'));
        return switch (action.group(1) + " " + action.group(4)) {
            case "runs cancel", "runs retry", "runs redeliver" ->
                Optional.of(onRun(action.group(4), name, form.getOrDefault("uid", ""), page));
            case "campaigns retry" -> Optional.of(run(page, page, "campaign", "retry", "--", name));
            case "campaigns approve" ->
                RepoName.parse(form.getOrDefault("repo", ""))
                        .map(repo -> run(
                                Urls.localPathOrRoot(form.get("next")),
                                page,
                                "campaign",
                                "approve",
                                "--",
                                name,
                                repo + "@" + form.getOrDefault("commit", "")));
            default -> Optional.empty();
        };
    }

    private Result onRun(String command, String name, String uid, String page) {
        try {
            // The command would otherwise act on a later run of the same name, which the user has not seen.
            if (!plugin.connection()
                    .agentOrArchived(name)
                    .getMetadata()
                    .getUid()
                    .equals(uid)) {
                return new Result(
                        false,
                        "Nothing was done, because the name " + name
                                + " now belongs to another run, which is shown here.",
                        page);
            }
        } catch (RunFailure | KubernetesClientException e) {
            return new Result(false, ErrorMessages.describe(e), page);
        }
        Result result = run(page, page, command, "--", name);
        if (result.succeeded() && command.equals("cancel")) {
            return new Result(true, "The run has been asked to stop, which takes a few seconds.", page);
        }
        Matcher created = CREATED.matcher(result.message());
        return result.succeeded() && created.find()
                ? new Result(
                        true,
                        "Started the run " + created.group(1) + ".",
                        "/runs/" + namespace + "/" + created.group(1))
                : result;
    }

    private Result run(String afterSuccess, String afterFailure, String... arguments) {
        StringWriter text = new StringWriter();
        PrintWriter output = new PrintWriter(text, true);
        boolean succeeded = plugin.execute(new Terminal(output, output, false), List.of(arguments)) == 0;
        return new Result(
                succeeded,
                text.toString().strip().replaceFirst("^error: ", ""),
                succeeded ? afterSuccess : afterFailure);
    }
}
