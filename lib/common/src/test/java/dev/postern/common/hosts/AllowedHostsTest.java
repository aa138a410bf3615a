package dev.postern.common.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import java.net.IDN;
import java.net.InetAddress;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedHostsTest {
    private static final List<String> LABELS = List.of("a", "cdn", "example", "bücher", "例え", "x-1", "com", "org");

    private static AllowedHosts allowing(String... entries) throws RunFailure {
        return AllowedHosts.parse(List.of(entries), List.of());
    }

    private static boolean allows(AllowedHosts hosts, String text) {
        return Destination.parse(text, Destination.HTTPS_PORT)
                .filter(hosts::allows)
                .isPresent();
    }

    private static String randomName(Random random) {
        return Stream.generate(() -> LABELS.get(random.nextInt(LABELS.size())))
                .limit(random.nextInt(1, 4))
                .collect(Collectors.joining("."));
    }

    /** Returns another spelling of the same name. */
    private static String respell(String name, Random random) {
        String cased = (random.nextBoolean() ? IDN.toASCII(name) : name)
                .chars()
                .mapToObj(letter -> Character.toString(random.nextBoolean() ? Character.toUpperCase(letter) : letter))
                .collect(Collectors.joining());
        return (random.nextInt(4) == 0 ? cased.replace('.', '。') : cased) + (random.nextBoolean() ? "." : "");
    }

    @Property(seed = "14", tries = 2000)
    void aRuleMatchesEverySpellingOfItsNameAndNoOtherNameOrPort(@ForAll Random random) throws RunFailure {
        String rule = randomName(random);
        String name = random.nextBoolean()
                ? randomName(random)
                : (random.nextBoolean() ? "" : randomName(random) + (random.nextBoolean() ? "." : "")) + rule;
        int rulePort = random.nextBoolean() ? 443 : 8443;
        int port = random.nextInt(4) == 0 ? 80 : rulePort;
        String entry = respell(rule, random) + (rulePort == 443 && random.nextBoolean() ? "" : ":" + rulePort);
        String asked = respell(name, random) + ":" + port;

        assertThat(allows(allowing(entry), asked)).isEqualTo(name.equals(rule) && port == rulePort);
        assertThat(allows(allowing("*." + entry), asked)).isEqualTo(name.endsWith("." + rule) && port == rulePort);
        assertThat(allows(allowing("*"), asked)).isEqualTo(port == 443);
    }

    @Property(seed = "14", tries = 500)
    void anAddressIsEitherRecognizedOrRefusedInEverySpelling(
            @ForAll int bits, @ForAll @IntRange(min = 1, max = 65535) int port) throws RunFailure {
        List<Integer> bytes = IntStream.of(24, 16, 8, 0)
                .mapToObj(shift -> (bits >>> shift) & 0xff)
                .toList();
        String usual = "%d.%d.%d.%d".formatted(bytes.toArray());
        AllowedHosts hosts = allowing(usual + ":" + port);

        assertThat(List.of(
                        usual,
                        usual + ".",
                        usual.replace('.', '。'),
                        "[::ffff:" + usual + "]",
                        "[0:0:0:0:0:FFFF:%x:%x]".formatted(bits >>> 16, bits & 0xffff)))
                .allMatch(host -> allows(hosts, host + ":" + port));
        assertThat(List.of(
                        Integer.toUnsignedString(bits),
                        "0x%x".formatted(bits),
                        "0%o.0%o.0%o.0%o".formatted(bytes.toArray()),
                        "0x%x.0x%x.0x%x.0X%x".formatted(bytes.toArray()),
                        bytes.getFirst() + "." + (bits & 0xffffff),
                        usual + "..",
                        "[fe80::1%eth0]"))
                .allMatch(host -> Destination.parse(host, port).isEmpty());
    }

    @Property(seed = "14", tries = 2000)
    void anyTextIsRefusedOrHasOneSpellingThatIsSafeInAHeader(@ForAll String text) {
        Destination.parse(text, Destination.HTTPS_PORT).ifPresent(found -> {
            assertThat(found.toString()).matches("[a-z\\d_.:\\[\\]-]+");
            assertThat(Destination.parse(found.toString(), Destination.HTTPS_PORT))
                    .contains(found);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "203.0.113.7, PUBLIC",
        "64:ff9b::cb00:7107, PUBLIC",
        "2001:db8:1::1, PUBLIC",
        "10.1.2.3, PRIVATE",
        "172.31.0.1, PRIVATE",
        "192.168.0.1, PRIVATE",
        "100.64.0.1, PRIVATE",
        "198.51.100.9, PRIVATE",
        "fd12::1, PRIVATE",
        "2001:db8:2::1, PRIVATE",
        "64:ff9b::a01:203, PRIVATE",
        "2002:a01:203::1, PRIVATE",
        "2001::1, PRIVATE",
        "127.0.0.2, LOCAL",
        "0.0.0.0, LOCAL",
        "169.254.169.254, LOCAL",
        "::ffff:169.254.169.254, LOCAL",
        "64:ff9b::a9fe:a9fe, LOCAL",
        "::1, LOCAL",
        "::, LOCAL",
        "fe80::1, LOCAL",
        "fd00:ec2::254, LOCAL",
        "168.63.129.16, LOCAL",
        "224.0.0.1, LOCAL"
    })
    void onlyAnExactRuleLeadsToAPrivateAddressAndNoneToALocalOne(String literal, AddressScopes.Scope scope)
            throws RunFailure {
        Destination destination = new Destination("a.example.com", Destination.HTTPS_PORT);
        List<String> privateCidrs = List.of("198.51.100.0/24", "2001:db8:2::/48");
        InetAddress address = InetAddress.ofLiteral(literal);

        assertThat(AllowedHosts.parse(List.of("*", "*.example.com"), privateCidrs)
                        .allows(destination, address))
                .isEqualTo(scope == AddressScopes.Scope.PUBLIC);
        assertThat(AllowedHosts.parse(List.of("a.example.com"), privateCidrs).allows(destination, address))
                .isEqualTo(scope != AddressScopes.Scope.LOCAL);
    }

    @Test
    void noIpv6AddressIsPublicUntilTheNetworksOwnAreListed() {
        assertThat(AddressScopes.of(List.of("fd00::/8")).scopeOf(InetAddress.ofLiteral("2001:db8::1")))
                .isEqualTo(AddressScopes.Scope.PRIVATE);
    }

    @ParameterizedTest
    @CsvSource({
        "https://Example.com/path, write example.com",
        "http://example.com, write example.com:80",
        "10.1.2.3, write it as 10.1.2.3:443",
        "10.0.0.0/8, nor a range",
        ".example.com, write *.example.com",
        "*:80, port 443 alone",
        "a.*.com, is not a host",
        "*example.com, is not a host",
        "*.1.2.3.4:1, is not a host",
        "a.com:0, is not a host",
        "'', is not a host"
    })
    void aWrongEntrySaysWhatToWrite(String entry, String advice) {
        assertThatThrownBy(() -> HostRule.parse(entry)).hasMessageContaining(advice);
    }
}
