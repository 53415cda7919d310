package azure

import (
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/naming"
	"github.com/genhcl/genhcl/tf"
)

// ManagedIdentity is an azurerm_user_assigned_identity.
type ManagedIdentity struct {
	tf.Meta
	Name          tf.String `tf:"name"`
	Location      tf.String `tf:"location"`
	ResourceGroup tf.String `tf:"resource_group_name"`
	Tags          tf.Map    `tf:"tags"`
}

// TerraformType implements [tf.Resource].
func (*ManagedIdentity) TerraformType() string { return "azurerm_user_assigned_identity" }

// Credential is an azurerm_federated_identity_credential.
type Credential struct {
	tf.Meta
	Name       tf.String `tf:"name"`
	IdentityID tf.String `tf:"user_assigned_identity_id"`
	Issuer     tf.String `tf:"issuer"`
	Subject    string    `tf:"subject"`
	Audience   []string  `tf:"audience"`
}

// TerraformType implements [tf.Resource].
func (*Credential) TerraformType() string { return "azurerm_federated_identity_credential" }

// Controller is the identity of Karpenter's pods, with its federated credential and its role assignments.
type Controller struct {
	ManagedIdentity *ManagedIdentity
	Credential      *Credential
	Assignments     []*RoleAssignment
}

const maxIdentityName, maxCredentialName = 128, 120

func (s scope) identity() *ManagedIdentity {
	config := s.Controller.ManagedIdentity
	identity := &ManagedIdentity{
		Meta: s.Meta("controller"), Name: config.Name.Or(s.derivedName("identity", maxIdentityName)),
		Location: s.Cluster.Region, ResourceGroup: config.ResourceGroup.Or(s.Cluster.ResourceGroup),
		Tags: tf.Merge(s.Tags),
	}
	identity.Comment = "The controller's identity."
	if config.ClientID != "" {
		identity.Lifecycle.Postconditions = []tf.Condition{{
			Test: tf.Equal(tf.Expr("self.client_id"), s.clientID(identity)),
			Message: tf.Format("The identity's client ID is %s. Put that in controller.managedIdentity.clientId, "+
				"and generate again.", tf.Expr("self.client_id")),
		}}
	}
	return identity
}

// clientID returns the client ID from the config, which is known before apply. If the config has none, clientID returns
// a reference to the identity's client_id.
func (s scope) clientID(identity *ManagedIdentity) tf.String {
	if config := s.Controller.ManagedIdentity.ClientID; config != "" {
		return tf.Text(strings.ToLower(config))
	}
	return tf.Ref(identity, "client_id")
}

func (s scope) controller(identity *ManagedIdentity) *Controller {
	credential := &Credential{
		Meta: s.Meta("controller"), Name: s.derivedName("credential", maxCredentialName),
		IdentityID: tf.Ref(identity, "id"), Issuer: s.Cluster.OIDCIssuer,
		Subject: naming.Subject(s.Namespace, s.ServiceAccount), Audience: []string{"api://AzureADTokenExchange"},
	}
	credential.Comment = "Lets Karpenter's service account, and no other, sign in as the controller's identity."
	return &Controller{ManagedIdentity: identity, Credential: credential, Assignments: s.assignments(identity)}
}

// AddTo implements [tf.Component].
func (c *Controller) AddTo(stack *tf.Stack) {
	if c == nil {
		return
	}
	stack.RequireTerraform(kinds.TerraformVersions)
	stack.RequireProvider(tf.Requirement{Name: providerName, Source: "hashicorp/azurerm", Version: ">= 4.65, < 6.0"})
	stack.Add(c.ManagedIdentity, c.Credential)
	for _, assignment := range c.Assignments {
		stack.Add(assignment)
	}
}

// addGuards adds the guards that stop a plan from changing the cluster or the identity of the running controller. The
// guards record the names in lower case, because Azure ignores case.
func (s scope) addGuards(identity *ManagedIdentity) {
	clusterPath := tf.Format("%s/%s/%s", s.Cluster.SubscriptionID, s.Cluster.ResourceGroup, s.Cluster.Name)
	identityPath := tf.Format("%s/%s/%s", identity.Location, identity.ResourceGroup, identity.Name)
	names := tf.Object{}.
		With("cluster", tf.Call("lower", clusterPath)).
		With("managed identity", tf.Call("lower", identityPath))
	baseName := s.Controller.ManagedIdentity.Name.Or(s.Name).Or(s.Cluster.Name)
	s.Guard(tf.Format("%s/%s", clusterPath, baseName), names, nil)
}

// derivedName returns the name of the controller's resource of a kind, such as "identity".
func (s scope) derivedName(kind string, maxLength int) tf.String {
	return s.Names.Derived("controller", kind, s.Names.Name("controller", maxLength))
}
