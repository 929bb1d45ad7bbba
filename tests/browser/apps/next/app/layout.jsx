import Link from "next/link";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <header>
          <p>Larkfield University</p>
          <nav><Link href="/">Home</Link> <Link href="/people">People</Link></nav>
        </header>
        <main>{children}</main>
        <footer>Larkfield University, Weir Road, Larkfield. All rights reserved.</footer>
      </body>
    </html>
  );
}
