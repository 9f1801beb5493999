package dev.terse.platform.store;

import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.bytecode.internal.none.BytecodeProviderImpl;
import org.hibernate.bytecode.spi.BytecodeProvider;
import org.hibernate.service.spi.ServiceContributor;

/**
 * Keeps Hibernate from generating proxy classes at each start, since Terse loads no entity lazily.
 * Hibernate has no setting for this, and finds this class through {@code META-INF/services}.
 */
public final class WithoutProxies implements ServiceContributor {
  @Override
  public void contribute(StandardServiceRegistryBuilder services) {
    services.addService(BytecodeProvider.class, new BytecodeProviderImpl());
  }
}
