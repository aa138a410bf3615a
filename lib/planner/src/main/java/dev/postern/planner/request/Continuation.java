package dev.postern.planner.request;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.Inherited;
import dev.postern.crds.agent.Turn;
import dev.postern.planner.field.BrokerParameters;
import dev.postern.planner.field.OptionalText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How an Agent takes over from the one in its {@code continues}. */
final class Continuation {
    private Continuation() {}

    /**
     * @param earlier a run with an agent of its own
     * @param last that run, or the redelivery of its work
     */
    static Inherited from(Agent earlier, Agent last) {
        AgentSpec spec = specOf(earlier);
        Optional<AgentSource.Issue> issue = AgentSource.Issue.read(annotationsOf(earlier), spec.parameters());
        Optional<AgentSource.Issue> later = issue.map(AgentSource.Issue::forLaterRun);
        Map<String, String> parameters = BrokerParameters.removedFrom(
                later.map(found -> found.addedTo(spec.parameters())).orElse(spec.parameters()));

        List<Turn> turns = new ArrayList<>();
        OptionalText.of(spec.message()).ifPresent(text -> turns.add(new Turn(Turn.Kind.INSTRUCTION, text)));
        issue.map(AgentSource.Issue::followUp).ifPresent(text -> turns.add(new Turn(Turn.Kind.FEEDBACK, text)));

        return new Inherited(
                OptionalText.of(last.getSpec().repo()).orElse(spec.repo()),
                OptionalText.of(last.getStatus().branch()).orElse(spec.branch()),
                OptionalText.of(last.getSpec().targetRepo()).orElse(spec.targetRepo()),
                repositoryIdOf(last)
                        .or(() -> unlessRetargeted(last, repositoryIdOf(earlier)))
                        .orElse(null),
                parameters,
                later.map(AgentSource.Issue::annotations).orElse(Map.of()),
                EarlierTurns.append(
                        storedIn(earlier)
                                .map(Inherited::turns)
                                .or(() -> issue.map(found -> found.context().turns()))
                                .orElse(List.of()),
                        EarlierTurns.ofEnded(turns, earlier, last)));
    }

    static Optional<Inherited> storedIn(Agent agent) {
        return Optional.ofNullable(agent.getStatus()).map(AgentStatus::inherited);
    }

    /** A run that failed before its clone has no id of its own. */
    static Optional<String> repositoryIdOf(Agent agent) {
        return Optional.ofNullable(agent.getStatus().repositoryId())
                .or(() -> unlessRetargeted(agent, storedIn(agent).map(Inherited::repositoryId)));
    }

    /** An earlier run's repository does not bind an Agent that names its repository or its target itself. */
    static Optional<String> unlessRetargeted(Agent agent, Optional<String> earlierRepositoryId) {
        return earlierRepositoryId.filter(_ -> OptionalText.of(agent.getSpec().targetRepo())
                .or(() -> OptionalText.of(agent.getSpec().repo()))
                .isEmpty());
    }

    /** The spec with which an Agent ran. */
    static AgentSpec specOf(Agent agent) {
        return storedIn(agent)
                .map(inherited -> inheritInto(agent.getSpec(), inherited))
                .orElse(agent.getSpec());
    }

    static Map<String, String> annotationsOf(Agent agent) {
        return merged(
                storedIn(agent).map(Inherited::annotations).orElse(Map.of()),
                agent.getMetadata().getAnnotations());
    }

    static AgentSpec inheritInto(AgentSpec own, Inherited inherited) {
        return own.with()
                .parameters(merged(inherited.parameters(), own.parameters()))
                .repo(OptionalText.of(own.repo()).orElse(inherited.repo()))
                .branch(OptionalText.of(own.branch()).orElse(inherited.branch()))
                .targetRepo(OptionalText.of(own.targetRepo()).orElse(inherited.targetRepo()))
                .build();
    }

    static Map<String, String> merged(Map<String, String> inherited, Map<String, String> own) {
        Map<String, String> all = new HashMap<>(inherited);
        all.putAll(own);
        return all;
    }
}
