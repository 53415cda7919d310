package nodeclass

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/internal/check"
)

const interfaces = "networkInterfaces"

func checkInterfaces(list []nodeclass.NetworkInterface) error {
	types, withEFA := map[[2]int]string{}, map[int]bool{}
	err := check.Each(list, func(n nodeclass.NetworkInterface) error {
		if n.NetworkCardIndex == nil || n.DeviceIndex == nil {
			return nil // the validate tags report a missing index
		}
		card, device, isEFA := *n.NetworkCardIndex, *n.DeviceIndex, n.InterfaceType == "efa-only"
		if _, taken := types[[2]int{card, device}]; taken {
			return fmt.Errorf("device %d of card %d is listed twice", device, card)
		}
		if isEFA && withEFA[card] {
			return fmt.Errorf("card %d already has an efa-only interface", card)
		}
		types[[2]int{card, device}], withEFA[card] = n.InterfaceType, withEFA[card] || isEFA
		return nil
	})
	if err == nil && len(list) > 0 && types[[2]int{}] != "interface" {
		return errors.New("needs a primary interface: card 0, device 0, of the type interface")
	}
	return err
}
