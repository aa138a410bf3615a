package dev.postern.cli.doctor;

import dev.postern.cli.chart.Chart;
import dev.postern.cli.files.ResourceKind;
import dev.postern.client.Installation;
import dev.postern.client.OperatorConfig;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.client.archive.ServiceProxy;
import dev.postern.common.RunFailure;
import dev.postern.crds.Api;
import dev.postern.protocol.archive.ArchiveStatus;
import io.fabric8.kubernetes.api.model.APIResource;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;

/** Checks that Postern is installed, and that its operator runs for the client's namespace. */
public record InstallationChecks(KubernetesClient client, CheckResults results) {
    /** Returns whether the check passed. */
    public boolean checkCrds() {
        return results.check("Postern's CRDs are installed", () -> {
            APIResourceList served = client.getApiResources(Api.GROUP + "/" + Api.VERSION);
            List<String> kinds = served == null
                    ? List.of()
                    : served.getResources().stream().map(APIResource::getKind).toList();
            List<String> missing = ResourceKind.allKinds().stream()
                    .filter(kind -> !kinds.contains(kind))
                    .toList();
            if (!missing.isEmpty()) {
                throw new RunFailure("the cluster has no CRD for " + String.join(", ", missing)
                        + ". Install Postern's Helm chart, or apply its CRDs");
            }
        });
    }

    public void checkOperator(Installation installation) {
        results.check("an operator watches the namespace " + client.getNamespace(), () -> {
            switch (installation) {
                case Installation.Found found -> requireRunning(found);
                case Installation.Forbidden forbidden -> throw forbidden.cause();
                case Installation.NotFound _ ->
                    throw new RunFailure(
                            "no release of Postern " + Chart.version()
                                    + " watches it. Pass another namespace with -n, add this one to the chart's watchNamespaces, or use the plugin of the installed version");
            }
        });
    }

    /** Runs work without the archive, so this only ever warns. */
    public void checkArchive() {
        results.check("the archive records the runs of the namespace " + client.getNamespace(), () -> {
            String problem;
            try {
                ArchiveStatus status = new ArchiveReader(new ServiceProxy(client, client.getNamespace())).status();
                problem = status.writeProblem() == null
                        ? null
                        : "its " + status.database() + " database refused the last write: " + status.writeProblem()
                                + ". If the disk is full, enlarge it, or lower the chart's archive.retention.size";
            } catch (ArchiveReader.Unavailable e) {
                problem = e.getMessage();
            }
            if (problem != null) {
                throw CheckResults.Inconclusive.warning(
                        problem
                                + ".\nRuns still work, but at most 700 KiB of their work is kept. If the archive is installed, it gets their records when it is back");
            }
        });
    }

    private void requireRunning(Installation.Found installation) throws RunFailure {
        if (!installation.isOperatorRunning(client)) {
            OperatorConfig config = installation.config();
            throw new RunFailure(
                    "the operator is installed, but no replica is running as the leader. Find out why with: kubectl -n "
                            + config.namespace() + " describe deployment " + config.release());
        }
    }
}
