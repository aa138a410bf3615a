package dev.postern.courier.commits;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.secrets.SigningKeyText;
import dev.postern.git.CommitRewriter;
import dev.postern.protocol.plan.Author;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.GpgConfig;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.signing.ssh.SshSignerFactory;

/** The recipe's OpenSSH key. */
public final class SigningKey implements CommitRewriter.Signer {
    private final Repository repository;
    private final Path file;

    private SigningKey(Repository repository, Path file) {
        this.repository = repository;
        this.file = file;
    }

    /** Signs a trial commit, so that a key which cannot be used fails the run before the model is paid. */
    public static SigningKey read(String key, SecretReader secrets, Repository repository)
            throws RunFailure, IOException {
        String text = SigningKeyText.clean(key, secrets.readText(key).orElseThrow(() -> RunFailure.missingKey(key)));
        SigningKey signer = new SigningKey(repository, Files.writeString(Files.createTempFile("signing", null), text));
        try {
            if (!signer.trialSignature().equals(signer.trialSignature())) {
                throw SigningKeyText.unusable(
                        key, "is of a type whose signatures differ each time, so a retry would push other commits");
            }
        } catch (IOException _) {
            // The library's message could quote the key.
            throw SigningKeyText.unusable(key, "is damaged, or is of a type that is not supported");
        }
        return signer;
    }

    private String trialSignature() throws IOException {
        PersonIdent person =
                new PersonIdent(Author.DEFAULT.name(), Author.DEFAULT.email(), Instant.EPOCH, ZoneOffset.UTC);
        CommitBuilder commit = new CommitBuilder();
        commit.setTreeId(Constants.EMPTY_TREE_ID);
        commit.setAuthor(person);
        commit.setCommitter(person);
        sign(commit);
        return requireNonNull(commit.getGpgSignature()).toExternalString();
    }

    @Override
    public void sign(CommitBuilder commit) throws IOException {
        try {
            new SshSignerFactory()
                    .create()
                    .signObject(
                            repository,
                            new GpgConfig(new Config()),
                            commit,
                            commit.getCommitter(),
                            file.toString(),
                            null);
        } catch (GitAPIException | RuntimeException e) {
            throw new IOException("could not sign a commit", e);
        }
    }
}
