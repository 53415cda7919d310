package moto

// Cluster is the part of an EKS cluster's description that the stand-ins use.
type Cluster struct {
	Name, ARN, Endpoint string
	AccessConfig        struct{ AuthenticationMode string }
	Identity            struct{ OIDC struct{ Issuer string } }
}

// DescribeCluster returns a cluster as it is now.
func (c Client) DescribeCluster(name string) (Cluster, error) {
	reply, err := EKS[struct{ Cluster Cluster }](c, name, "")
	return reply.Cluster, err
}

// PodIdentityRole returns the ARN of the role that a service account is associated with, or "" if there is none.
func (c Client) PodIdentityRole(cluster, namespace, serviceAccount string) (string, error) {
	reply, err := EKS[struct {
		Associations []struct{ Namespace, ServiceAccount, RoleARN string }
	}](c, cluster, "/pod-identity-associations")
	for _, association := range reply.Associations {
		if association.Namespace == namespace && association.ServiceAccount == serviceAccount {
			return association.RoleARN, nil
		}
	}
	return "", err
}
