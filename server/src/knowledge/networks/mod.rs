//! Which resources are networks and subnets, and which inputs are the ends of a range.

/// A type of network. Types are short tokens, and inputs are paths.
pub struct NetworkType {
    pub kind: &'static str,
    /// The blocks that its subnets must lie in. Empty if they may lie anywhere.
    pub blocks: &'static [&'static str],
    /// Inputs that give it blocks which the program does not spell out.
    pub pools: &'static [&'static str],
    /// Types that give it further blocks.
    pub extensions: &'static [&'static str],
    /// The input that lists subnets in the network itself. They have the inputs of `subnet`.
    pub inline_subnets: Option<&'static str>,
    pub subnet: SubnetType,
}

pub struct SubnetType {
    pub kind: &'static str,
    pub network: Link,
    /// Ways to give its blocks, of which the first that is set counts.
    pub blocks: &'static [&'static str],
    pub secondary_blocks: Option<&'static str>,
}

/// The input that leads from a subnet to its network.
#[derive(Clone, Copy)]
pub enum Link {
    Id(&'static str),
    /// Networks of different groups or projects may share a name.
    Name(&'static str),
}

impl Link {
    pub fn input(self) -> &'static str {
        let (Self::Id(input) | Self::Name(input)) = self;
        input
    }
}

const fn network(kind: &'static str, blocks: &'static [&'static str], subnet: SubnetType) -> NetworkType {
    NetworkType { kind, blocks, pools: &[], extensions: &[], inline_subnets: None, subnet }
}

const fn subnet(kind: &'static str, network: Link, blocks: &'static [&'static str]) -> SubnetType {
    SubnetType { kind, network, blocks, secondary_blocks: None }
}

const AWS_EXTENSIONS: &[&str] = &["aws:ec2:VpcIpv4CidrBlockAssociation", "aws-native:ec2:VpcCidrBlock"];

pub static NETWORK_TYPES: [NetworkType; 8] = [
    NetworkType {
        pools: &["ipv4IpamPoolId"],
        extensions: AWS_EXTENSIONS,
        ..network("aws:ec2:Vpc", &["cidrBlock"], subnet("aws:ec2:Subnet", Link::Id("vpcId"), &["cidrBlock"]))
    },
    NetworkType {
        pools: &["ipv4IpamPoolId"],
        extensions: AWS_EXTENSIONS,
        ..network(
            "aws-native:ec2:Vpc",
            &["cidrBlock"],
            subnet("aws-native:ec2:Subnet", Link::Id("vpcId"), &["cidrBlock"]),
        )
    },
    NetworkType {
        pools: &["ipAddressPools"],
        inline_subnets: Some("subnets"),
        ..network(
            "azure:network:VirtualNetwork",
            &["addressSpaces"],
            subnet("azure:network:Subnet", Link::Name("virtualNetworkName"), &["addressPrefixes"]),
        )
    },
    NetworkType {
        pools: &["addressSpace.ipamPoolPrefixAllocations"],
        inline_subnets: Some("subnets"),
        ..network(
            "azure-native:network:VirtualNetwork",
            &["addressSpace.addressPrefixes"],
            subnet(
                "azure-native:network:Subnet",
                Link::Name("virtualNetworkName"),
                &["addressPrefixes", "addressPrefix"],
            ),
        )
    },
    network(
        "gcp:compute:Network",
        &[],
        SubnetType {
            secondary_blocks: Some("secondaryIpRanges.ipCidrRange"),
            ..subnet("gcp:compute:Subnetwork", Link::Name("network"), &["ipCidrRange"])
        },
    ),
    network("hcloud:Network", &["ipRange"], subnet("hcloud:NetworkSubnet", Link::Id("networkId"), &["ipRange"])),
    network("linode:Vpc", &[], subnet("linode:VpcSubnet", Link::Id("vpcId"), &["ipv4"])),
    network(
        "openstack:networking:Network",
        &[],
        subnet("openstack:networking:Subnet", Link::Id("networkId"), &["cidr"]),
    ),
];

/// Two inputs of one object, of whatever type.
pub struct Ends {
    pub first: &'static str,
    pub last: &'static str,
}

const fn ends(first: &'static str, last: &'static str) -> Ends {
    Ends { first, last }
}

pub const PORT_ENDS: [Ends; 6] = [
    ends("fromPort", "toPort"),
    ends("startPort", "endPort"),
    ends("beginPort", "endPort"),
    ends("portRangeMin", "portRangeMax"),
    ends("frontendPortStart", "frontendPortEnd"),
    ends("frontendPortRangeStart", "frontendPortRangeEnd"),
];

pub const ADDRESS_ENDS: [Ends; 7] = [
    ends("startIpAddress", "endIpAddress"),
    ends("startIPAddress", "endIPAddress"),
    ends("startIp", "endIp"),
    ends("startIP", "endIP"),
    ends("startAddress", "endAddress"),
    ends("ipRangeStart", "ipRangeEnd"),
    ends("start", "end"),
];

/// Inputs that take a range of ports as one text, such as `8000-8080`.
pub const PORT_RANGES: [&str; 10] = [
    "port",
    "ports",
    "portRange",
    "portRanges",
    "sourcePorts",
    "sourcePortRange",
    "sourcePortRanges",
    "destinationPorts",
    "destinationPortRange",
    "destinationPortRanges",
];

/// The inputs beside a range of ports that name its protocol.
pub const PROTOCOL_INPUTS: [&str; 2] = ["protocol", "ipProtocol"];

/// Other protocols ignore the ports, or read them as something else: ICMP as a type and a code.
pub fn has_ports(protocol: &str) -> bool {
    ["tcp", "udp", "sctp", "6", "17", "132"].iter().any(|known| known.eq_ignore_ascii_case(protocol))
}
