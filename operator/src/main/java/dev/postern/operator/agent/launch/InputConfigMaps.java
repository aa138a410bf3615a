package dev.postern.operator.agent.launch;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.run.ResolvedInputs;
import io.fabric8.kubernetes.api.model.ConfigMap;

/** Whoever may create an Agent need not be allowed to read ConfigMaps, so a run gets only those that are labelled for it. */
final class InputConfigMaps {
    private InputConfigMaps() {}

    /** The message is the same for a missing ConfigMap and an unlabelled one, so it reveals no name. */
    static void check(ResolvedInputs inputs, Catalog catalog) throws Rejection {
        for (String name : inputs.configMaps()) {
            if (catalog.find(ConfigMap.class, name)
                    .filter(found -> found.getMetadata().getLabels().containsKey(Labels.INPUT))
                    .isEmpty()) {
                throw new Rejection(
                        Reason.INVALID_FILE,
                        "files",
                        "there is no ConfigMap " + name + " with the label " + Labels.INPUT
                                + ": create it, or add that label");
            }
        }
    }
}
